#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sensedrift/spaces/maps.hpp"

namespace sensedrift::spaces {

/// The maps that bring all spaces into the frame of the largest.
struct Frame {
  Alignment alignment;
  std::vector<Map> maps;  ///< These two for each of its spaces.
  std::vector<std::vector<std::string>> anchors;
  std::vector<std::string> left_out;  ///< Epochs without a space, or without anchors.
};

using ReadSpace = std::function<Space(const SpaceEntry&, std::size_t most_words)>;

/// Without a `kind`, it takes the one that measures better. `listed` is as for `fit_to_base`.
Frame make_frame(std::span<const SpaceEntry> entries, const ReadSpace& read, std::optional<MapKind> kind,
                 const std::set<std::string>& listed, int threads);

/// The spaces that are large enough; all of them if fewer than two are.
std::vector<std::uint32_t> usable_rows(const Alignment& alignment);

RoundedVectors rounded(const VectorsView& vectors, const Eigen::VectorXf& frame_lengths);

}  // namespace sensedrift::spaces
