#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace sensedrift::ranks {

/// Where the launcher put a rank.
struct Seat {
  std::string host;
  std::vector<int> cores;  ///< Those that it may run on.
};

struct Placement {
  int local_rank = 0;      ///< Among the ranks of its host; this picks the GPU.
  std::vector<int> cores;  ///< Never empty.
};

/// Ranks of one host that were given the same cores divide them; if there are too few, they take turns.
Placement place(const std::vector<Seat>& seats, std::size_t rank);

Seat current_seat();

/// "0-7,16".
std::string as_ranges(const std::vector<int>& cores);

/// Also holds for threads that the calling thread starts later.
void pin_to(const std::vector<int>& cores);

}  // namespace sensedrift::ranks
