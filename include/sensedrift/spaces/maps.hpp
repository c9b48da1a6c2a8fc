#pragma once

#include "sensedrift/spaces/vectors.hpp"

namespace sensedrift::spaces {

/// A row x becomes x · matrix + bias. An empty one changes nothing.
struct Map {
  Vectors matrix;
  Eigen::RowVectorXf bias;

  [[nodiscard]] Vectors operator()(const VectorsView& vectors, int threads = 1) const;

  /// The matrix with the bias as its last row.
  [[nodiscard]] std::vector<float> values() const;
  static Map from_values(std::span<const float> values);
};

/// Maps from each row of `source` to the same row of `target`. Every row weighs the same, whatever its length.
class MapFitter {
 public:
  MapFitter(const VectorsView& source, const VectorsView& target);

  /// Orthogonal Procrustes between the means, with one scale.
  [[nodiscard]] Map orthogonal() const;

  /// Least squares, drawn towards the orthogonal map as far as generalised cross-validation asks. So it needs no more
  /// rows than that one.
  [[nodiscard]] Map affine() const;

 private:
  [[nodiscard]] Map with_bias(const Eigen::MatrixXd& matrix) const;

  Eigen::RowVectorXd source_mean_;
  Eigen::RowVectorXd target_mean_;
  Eigen::MatrixXd source_;  ///< Both are centred and weighted.
  Eigen::MatrixXd target_;
  Eigen::MatrixXd cross_;
  Eigen::MatrixXd rotation_;
};

}  // namespace sensedrift::spaces
