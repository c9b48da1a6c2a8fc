#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sensedrift::induction {

/// A cluster of a word's neighbours in one epoch's thesaurus, the nearest first.
struct NeighbourCluster {
  std::uint32_t epoch = 0;
  std::vector<std::string> words;
};

/// Matches one word's clusters across `epochs` by the neighbours that they share. Each sense is the neighbours that
/// belong to it more than to any other, the most telling first.
std::vector<std::vector<std::string>> match_clusters(std::vector<NeighbourCluster> clusters, std::size_t epochs);

}  // namespace sensedrift::induction
