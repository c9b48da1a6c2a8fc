#include "sensedrift/ranks/placement.hpp"

#include <array>
#include <cerrno>
#include <climits>
#include <stdexcept>
#include <system_error>

#include <sched.h>
#include <unistd.h>

#include "sensedrift/base/machine.hpp"

namespace sensedrift::ranks {
namespace {

/// One cpu_set_t stops at 1,024 cores.
using CoreMask = std::array<cpu_set_t, 8>;

void check(int status, const char* what) {
  if (status != 0) throw std::system_error{errno, std::generic_category(), what};
}

}  // namespace

Placement place(const std::vector<Seat>& seats, std::size_t rank) {
  const auto& own = seats[rank];
  Placement placement;
  std::size_t sharers = 1;
  std::size_t turn = 0;
  for (std::size_t other = 0; other < seats.size(); ++other) {
    if (other == rank || seats[other].host != own.host) continue;
    if (other < rank) ++placement.local_rank;
    if (seats[other].cores != own.cores) continue;
    ++sharers;
    if (other < rank) ++turn;
  }
  const auto count = own.cores.size();
  if (count == 0) throw std::invalid_argument{"a rank has no core"};
  if (sharers > count) {
    placement.cores = {own.cores[turn % count]};
  } else {
    for (auto core = turn * count / sharers; core < (turn + 1) * count / sharers; ++core) {
      placement.cores.push_back(own.cores[core]);
    }
  }
  return placement;
}

Seat current_seat() {
  CoreMask mask{};
  check(sched_getaffinity(0, sizeof mask, mask.data()), "cannot get the allowed cores");
  Seat seat{host_name(), {}};
  for (std::size_t core = 0; core < sizeof mask * CHAR_BIT; ++core) {
    if (CPU_ISSET_S(core, sizeof mask, mask.data())) seat.cores.push_back(static_cast<int>(core));
  }
  return seat;
}

std::string as_ranges(const std::vector<int>& cores) {
  std::string text;
  for (auto first = cores.begin(); first != cores.end();) {
    auto last = first;
    while (last + 1 != cores.end() && last[1] == *last + 1) ++last;
    text += (text.empty() ? "" : ",") + std::to_string(*first) + (last == first ? "" : "-" + std::to_string(*last));
    first = last + 1;
  }
  return text;
}

void pin_to(const std::vector<int>& cores) {
  CoreMask mask{};
  for (const int core : cores) CPU_SET_S(static_cast<std::size_t>(core), sizeof mask, mask.data());
  check(sched_setaffinity(0, sizeof mask, mask.data()), "cannot pin this rank to its cores");
}

}  // namespace sensedrift::ranks
