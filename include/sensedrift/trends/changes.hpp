#pragma once

#include <cstddef>
#include <vector>

namespace sensedrift::trends {

/// A row for each sense, a column for each epoch in which the word occurs.
using Series = std::vector<std::vector<double>>;

struct Takeover {
  std::size_t epoch = 0;  ///< The first that the new sense leads.
  std::size_t old_sense = 0;
  std::size_t new_sense = 0;
  double margin = 0;
};

/// Each time that another sense has the highest fitted share. In a tie the leader stays.
///
/// The rule tests nothing, so `margin` says how clearly the counts bear a change out. Over the epochs that the old
/// sense leads, and again over those that the new one leads, take the leader's share less the other's, less two
/// standard errors. The margin is the smaller of the two.
std::vector<Takeover> find_changes(const Series& counts, const Series& fitted);

}  // namespace sensedrift::trends
