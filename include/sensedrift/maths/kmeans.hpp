#pragma once

#include <cstdint>
#include <vector>

#include <Eigen/Core>

namespace sensedrift::maths {

using Points = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

struct Clustering {
  Points centroids;  ///< Of length 1.
  std::vector<Eigen::Index> cluster_of;
};

/// K-means by cosine, started as k-means++. The rows of `points` have length 1. A cluster may end up empty.
Clustering kmeans(const Eigen::Ref<const Points>& points, Eigen::Index clusters, std::uint64_t seed,
                  int most_rounds = 50);

}  // namespace sensedrift::maths
