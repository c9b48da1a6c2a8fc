#include "sensedrift/trends/distances.hpp"

#include <cmath>

#include <Eigen/Core>

#include "sensedrift/maths/sums.hpp"
#include "sensedrift/records/results.hpp"

namespace sensedrift::trends {
namespace {

constexpr double fixed_point = 1 << 24;
constexpr double squares_fixed_point = 1 << 12;

struct Mean {
  Eigen::VectorXd vector;
  double square = 0;  ///< Of the length that it would have with endless documents.
};

/// A mean is too long by what its uses share with themselves, and with others of their document. Products between
/// folds have neither. Where there is one fold, only the first can be taken out.
Mean mean_of(const VectorSums& all) {
  const Eigen::Map<const Eigen::MatrixXd> sums{all.sums.data(), std::ssize(all.sums) / std::ssize(all.weights),
                                               VectorSums::folds};
  const auto weights = Eigen::Vector<double, VectorSums::folds>::Map(all.weights.data());
  const Eigen::VectorXd sum = sums.rowwise().sum();
  const double squared = weights.sum() * weights.sum();
  if ((weights.array() > 0).count() > 1) {
    return {sum / weights.sum(), (sum.squaredNorm() - sums.squaredNorm()) / (squared - weights.squaredNorm())};
  }
  const double own = all.squared_weights * fixed_point * fixed_point / squares_fixed_point;
  return {sum / weights.sum(), own > 0.9 * squared ? not_available : (sum.squaredNorm() - own) / (squared - own)};
}

}  // namespace

void VectorSums::add(std::span<const std::int8_t> vector, double weight, std::uint64_t lot) {
  int square = 0;
  for (const auto value : vector) square += value * value;
  if (square == 0 || weight == 0) return;
  const auto fold = lot % folds;
  const double length = std::sqrt(square);
  const double factor = std::round(weight * fixed_point / length);
  sums.resize(folds * vector.size());
  maths::add_multiple(std::span{sums}.subspan(fold * vector.size(), vector.size()), vector, factor);
  weights.at(fold) += std::round(factor * length);
  squared_weights += std::round(weight * weight * squares_fixed_point);
}

Distances distances_between(const VectorSums& first, const VectorSums& second) {
  if (first.sums.empty() || second.sums.empty()) return {not_available, not_available, not_available};
  const auto a = mean_of(first);
  const auto b = mean_of(second);
  const double product = a.vector.dot(b.vector);
  return {1 - product, 1 - product / (a.vector.norm() * b.vector.norm()),
          a.square > 0 && b.square > 0 ? 1 - product / std::sqrt(a.square * b.square) : not_available};
}

}  // namespace sensedrift::trends
