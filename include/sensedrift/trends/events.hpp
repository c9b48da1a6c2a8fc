#pragma once

#include <span>
#include <vector>

#include "sensedrift/trends/history.hpp"
#include "sensedrift/trends/shifts.hpp"

namespace sensedrift::trends {

/// Births, deaths, splits and merges. Senses are counted within their word, and epochs are those of the frame.

struct TestedEvent {
  Event event;  ///< Without its q-value.
  double p = 1;
};

/// A birth and a death for each sense. Unless counts `are_exact`, a few wrong tags do not keep a sense alive.
std::vector<TestedEvent> find_births_and_deaths(const History& history, bool are_exact);

/// A split or a merge for each pair of common senses, where the uses that lie between the two dwindle or grow.
std::vector<TestedEvent> find_partings(const Tally& tally, const Frame& frame);

/// For each sense, a split if it dwindles as two on either side of it grow, or the reverse, a merge. `vectors` is as in
/// `Tally`.
std::vector<TestedEvent> find_divisions(const History& history, std::span<const std::vector<TestedShift>> shifts,
                                        std::span<const std::span<const float>> vectors);

}  // namespace sensedrift::trends
