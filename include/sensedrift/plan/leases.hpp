#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sensedrift/records/plan.hpp"

namespace sensedrift::plan {

/// What a rank takes at one time.
struct Lease {
  std::uint32_t target_set = 0;
  std::vector<std::uint32_t> shards;
};

/// The work that is left, with shards and targets as the plan numbers them.
struct Leases {
  std::vector<std::vector<std::uint32_t>> target_sets;
  std::vector<Lease> leases;
};

/// `covered` is by shard and target. A lease has shards that lack the same targets, with about `words` words to encode.
/// The last leases are smaller, so that the ranks finish together.
Leases leases_left(const Plan& plan, const std::vector<std::vector<bool>>& covered, std::uint64_t words, int ranks);

std::uint64_t words_in(const Plan& plan, const Lease& lease);

}  // namespace sensedrift::plan
