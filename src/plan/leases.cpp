#include "sensedrift/plan/leases.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace sensedrift::plan {

namespace {

/// How many words of the corpus hold `words` that are encoded for these targets. The limit bounds the memory.
std::uint64_t words_to_read(const Plan& plan, const std::vector<std::uint32_t>& targets, std::uint64_t words) {
  constexpr double words_per_sentence = 30;
  constexpr std::uint64_t most_words = 1'000'000;
  double encoded = 1;
  double all = 0;
  for (const auto target : targets) encoded += words_per_sentence * plan.uses[target];
  for (const auto& year : plan.years) all += static_cast<double>(year.words);
  return std::min(most_words, static_cast<std::uint64_t>(static_cast<double>(words) * std::max(1.0, all / encoded)));
}

}  // namespace

Leases leases_left(const Plan& plan, const std::vector<std::vector<bool>>& covered, std::uint64_t words, int ranks) {
  Leases all;
  std::unordered_map<std::vector<bool>, std::uint32_t> sets;
  std::map<std::uint32_t, std::vector<std::uint32_t>> shards_by_set;
  for (std::uint32_t shard = 0; shard < plan.shards.size(); ++shard) {
    const auto [set, is_new] = sets.try_emplace(covered[shard], static_cast<std::uint32_t>(sets.size()));
    if (is_new) {
      auto& missing = all.target_sets.emplace_back();
      for (std::uint32_t target = 0; target < plan.targets.size(); ++target) {
        if (!covered[shard][target]) missing.push_back(target);
      }
    }
    if (!all.target_sets[set->second].empty()) shards_by_set[set->second].push_back(shard);
  }
  for (auto& [set, shards] : shards_by_set) {
    if (ranks > 1) {
      std::ranges::stable_sort(shards, std::greater{}, [&](std::uint32_t shard) { return plan.shards[shard].words; });
    }
    const auto most = words_to_read(plan, all.target_sets[set], words);
    auto left = words_in(plan, {set, shards});
    std::uint64_t room = 0;
    for (const auto shard : shards) {
      if (room == 0) {
        all.leases.push_back({set, {}});
        room = ranks == 1 ? most : std::min(most, left / (2 * static_cast<std::uint64_t>(ranks)));
      }
      all.leases.back().shards.push_back(shard);
      room -= std::min<std::uint64_t>(room, plan.shards[shard].words);
      left -= plan.shards[shard].words;
    }
  }
  return all;
}

std::uint64_t words_in(const Plan& plan, const Lease& lease) {
  std::uint64_t words = 0;
  for (const auto shard : lease.shards) words += plan.shards[shard].words;
  return words;
}

}  // namespace sensedrift::plan
