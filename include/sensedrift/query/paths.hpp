#pragma once

#include <span>
#include <string>
#include <vector>

#include "sensedrift/query/space_view.hpp"

namespace sensedrift::query {

/// A word or a neighbour of it, as it stands in one epoch.
struct Station {
  std::string word;
  std::uint32_t epoch = 0;  ///< In `Alignment::spaces`.
  float x = 0;
  float y = 0;
};

/// In the plane in which its stations differ most. Empty if under two spaces that are large enough have the word.
struct Path {
  std::vector<Station> steps;
  std::vector<Station> neighbours;  ///< The nearest in its first, its middle and its last epoch.
};

std::vector<Path> find_paths(const SpaceView& view, std::span<const std::string> words, int threads);

}  // namespace sensedrift::query
