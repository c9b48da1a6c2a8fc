#include "sensedrift/plan/leases.hpp"

#include <map>
#include <sstream>
#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sensedrift::plan {

std::string Leases::to_text() const {
  std::string text;
  for (const auto& set : target_sets) text += fmt::format("targets {}\n", fmt::join(set, " "));
  for (const auto& lease : leases) text += fmt::format("lease {} {}\n", lease.target_set, fmt::join(lease.shards, " "));
  return text;
}

Leases Leases::from_text(const std::string& text) {
  Leases all;
  std::istringstream lines{text};
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields{line};
    std::string kind;
    fields >> kind;
    std::vector<std::uint32_t> numbers{std::istream_iterator<std::uint32_t>{fields}, {}};
    if (kind == "targets") {
      all.target_sets.push_back(std::move(numbers));
    } else {
      all.leases.push_back({numbers.front(), {numbers.begin() + 1, numbers.end()}});
    }
  }
  return all;
}

Leases leases_left(const Plan& plan, const std::vector<std::vector<bool>>& covered, std::uint64_t words) {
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
  for (const auto& [set, shards] : shards_by_set) {
    auto filled = words;
    for (const auto shard : shards) {
      if (filled >= words) {
        all.leases.push_back({set, {}});
        filled = 0;
      }
      all.leases.back().shards.push_back(shard);
      filled += plan.shards[shard].words;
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
