#pragma once

#include <vector>

#include "sensedrift/trends/history.hpp"

namespace sensedrift::trends {

/// Senses and epochs are the rows and columns of the `History`.
struct TestedShift {
  Shift shift;  ///< Without its q-value.
  double p = 1;
};

/// Against the claim that a sense has one share in both. Where they meet is the best that so many `searches` found.
double p_of_step(const History& history, Index sense, const Scatter& scatter, const Pooled& first, const Pooled& second,
                 double searches);

/// For each sense, where its share differs most clearly between all epochs before and all after. Then, if there is
/// one, the clearest shift the other way on either side of that.
std::vector<std::vector<TestedShift>> find_shifts(const History& history);

}  // namespace sensedrift::trends
