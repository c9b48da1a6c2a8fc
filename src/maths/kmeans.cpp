#include "sensedrift/maths/kmeans.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace sensedrift::maths {
namespace {

using Eigen::Index;

/// Each is the best of a few points, drawn by how far they are from those before.
Points first_centroids(const Eigen::Ref<const Points>& points, Index clusters, std::uint64_t seed) {
  std::mt19937_64 random{seed};
  Points centroids{clusters, points.cols()};
  Eigen::ArrayXf gaps = Eigen::ArrayXf::Constant(points.rows(), 2);
  for (auto centroid : centroids.rowwise()) {
    std::array<Index, 4> drawn{};
    for (auto& row : drawn) {
      double left = std::ldexp(static_cast<double>(random()), -64) * gaps.cast<double>().sum();
      while (row + 1 < gaps.size() && (left -= gaps[row]) >= 0) ++row;
    }
    const Points tried = points(drawn, Eigen::placeholders::all);
    const Eigen::ArrayXXf after =
        (1 - (points * tried.transpose()).array()).max(0).min(gaps.replicate(1, tried.rows()));
    Index best = 0;
    after.colwise().sum().minCoeff(&best);
    centroid = tried.row(best);
    gaps = after.col(best);
  }
  return centroids;
}

}  // namespace

Clustering kmeans(const Eigen::Ref<const Points>& points, Index clusters, std::uint64_t seed, int most_rounds) {
  Clustering found{first_centroids(points, std::min(clusters, points.rows()), seed), {}};
  for (int round = 0; round < most_rounds; ++round) {
    const Points cosines = points * found.centroids.transpose();
    std::vector<Index> nearest(static_cast<std::size_t>(points.rows()));
    for (Index row = 0; auto& cluster : nearest) cosines.row(row++).maxCoeff(&cluster);
    if (nearest == found.cluster_of) break;
    found.cluster_of = std::move(nearest);
    found.centroids.setZero();
    for (Index row = 0; const auto cluster : found.cluster_of) found.centroids.row(cluster) += points.row(row++);
    for (auto centroid : found.centroids.rowwise()) centroid.normalize();
  }
  return found;
}

}  // namespace sensedrift::maths
