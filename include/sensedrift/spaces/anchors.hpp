#pragma once

#include <array>
#include <set>
#include <string>
#include <vector>

#include "sensedrift/spaces/maps.hpp"

namespace sensedrift::spaces {

/// Unless the user lists them, anchors are among so many of a space's first words.
constexpr std::size_t most_candidates = 5000;

/// How many of its first words are used often enough to anchor it.
Index frequent_words(std::span<const std::uint64_t> counts, std::size_t vocabulary);

/// The mean of those. Word2vec's vectors all lean one way, and distances are taken from here.
Eigen::RowVectorXf origin_of(const Space& space);

struct Fit {
  std::array<Map, 2> maps;  ///< These two by `MapKind`. The maps are empty if there are too few anchors.
  std::array<double, 2> errors{not_available, not_available};
  std::vector<std::string> anchors;  ///< Sorted.
};

/// From `space` into the frame of `base`, which has its origin at `origin_of(base)`. The anchors are the `listed`
/// words, or if there are none the frequent words that move least.
Fit fit_to_base(const Space& space, const Space& base, const std::set<std::string>& listed);

}  // namespace sensedrift::spaces
