#pragma once

#include <span>
#include <vector>

#include "sensedrift/trends/shifts.hpp"

/// Senses that are alike and move together. They are the rows of the `History`.
namespace sensedrift::trends {

struct TestedPair {
  Pair pair;     ///< Without q-value and family.
  double p = 1;  ///< Under the paper's rule 0 or 1.
};

/// All pairs of senses whose vectors are alike. `vectors` is as in `Tally`, and `shifts` from `find_shifts`.
std::vector<TestedPair> find_pairs(const History& history, std::span<const std::span<const float>> vectors,
                                   std::span<const std::vector<TestedShift>> shifts);

/// Gives each pair the family that the pairs link it to, and that family's direction.
void join_families(std::span<Pair> pairs, const History& history);

}  // namespace sensedrift::trends
