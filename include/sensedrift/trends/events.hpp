#pragma once

#include <span>
#include <vector>

#include "sensedrift/trends/history.hpp"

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

/// A sense that dies as two are born on either side of it has split, and the reverse is a merge. `vectors` is as in
/// `Tally`.
void join_events(std::vector<Event>& events, std::span<const std::span<const float>> vectors);

}  // namespace sensedrift::trends
