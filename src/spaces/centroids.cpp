#include "sensedrift/spaces/centroids.hpp"

#include <algorithm>

#include "sensedrift/maths/kmeans.hpp"
#include "sensedrift/spaces/vectors.hpp"

namespace sensedrift::spaces {

std::vector<ClusterMember> cluster_members(const Space& space, std::uint32_t row, int clusters) {
  const auto count = std::min(space.words.size(), most_clustered);
  const auto points = unit(rows_of(space).topRows(static_cast<Index>(count)));
  const auto found = maths::kmeans(points, clusters, 1);
  const auto away = distances(points, found.centroids(found.cluster_of, Eigen::placeholders::all));
  std::vector<ClusterMember> members;
  members.reserve(count);
  boost::unordered_flat_map<Index, std::size_t> central;
  for (std::size_t word = 0; word < count; ++word) {
    members.push_back({space.words[word], row, {}, away[static_cast<Index>(word)]});
    auto& best = central.try_emplace(found.cluster_of[word], word).first->second;
    if (members[word].distance < members[best].distance) best = word;
  }
  for (std::size_t word = 0; word < count; ++word) members[word].cluster = space.words[central[found.cluster_of[word]]];
  return members;
}

}  // namespace sensedrift::spaces
