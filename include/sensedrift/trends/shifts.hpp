#pragma once

#include <vector>

#include "sensedrift/trends/history.hpp"

namespace sensedrift::trends {

/// Senses and epochs are the rows and columns of the `History`.
struct TestedShift {
  Shift shift;  ///< Without its q-value.
  double p = 1;
};

/// For each sense, where its share differs most clearly between all epochs before and all after. Then, if there is
/// one, the clearest shift the other way on either side of that.
std::vector<std::vector<TestedShift>> find_shifts(const History& history);

}  // namespace sensedrift::trends
