#pragma once

#include <span>
#include <vector>

#include "sensedrift/trends/history.hpp"

/// Senses that are alike and move together. They are the rows of the `History`.
namespace sensedrift::trends {

struct TestedPair {
  Pair pair;     ///< Without q-value and family.
  double p = 1;  ///< Under the paper's rule 0 or 1.
};

/// All pairs of senses whose vectors are alike. `vectors` is as in `Tally`.
std::vector<TestedPair> find_pairs(const History& history, std::span<const std::span<const float>> vectors);

/// Gives each pair the family that the pairs link it to. `gains` has what each sense rises by.
void join_families(std::span<Pair> pairs, std::span<const double> gains);

}  // namespace sensedrift::trends
