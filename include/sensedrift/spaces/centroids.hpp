#pragma once

#include <vector>

#include "sensedrift/records/space.hpp"

namespace sensedrift::spaces {

/// Only so many of a space's first words are clustered.
constexpr std::size_t most_clustered = 10'000;

/// Those words, each with its distance from the centroid of its k-means cluster.
std::vector<ClusterMember> cluster_members(const Space& space, std::uint32_t row, int clusters);

}  // namespace sensedrift::spaces
