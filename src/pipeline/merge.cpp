#include "sensedrift/pipeline/merge.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <numeric>
#include <set>

#include "sensedrift/base/parallel.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/induction/word.hpp"
#include "sensedrift/pipeline/verdicts.hpp"
#include "sensedrift/store/spill.hpp"

namespace sensedrift::pipeline {
namespace {

constexpr auto not_planned = store::PlannedBlock::not_planned;

/// Runs of targets whose uses fit in memory together.
struct Buckets {
  std::vector<std::size_t> of_target;
  std::deque<store::Spill<Use>> spills;
};

std::vector<Use> uses_in(const store::PlannedBlock& planned, const Merge& merge) {
  const auto is_induced = [&](std::uint32_t target) {
    return target != not_planned && merge.is_induced(merge.plan.targets[target]);
  };
  if (planned.is_labelled || std::ranges::none_of(planned.targets, is_induced)) {
    return store::read_or_set_aside<std::vector<Use>>(planned.file);
  }
  auto block = store::read_or_set_aside<Block>(planned.file);
  induction::label(block, *merge.induction);
  return std::move(block.uses);
}

Buckets sort_into_buckets(const Merge& merge) {
  Buckets buckets;
  std::uint64_t filled = 0;
  for (std::size_t target = 0; target < merge.plan.targets.size(); ++target) {
    filled += merge.survey.uses[target];
    if (buckets.spills.empty() || filled > merge.most_uses_in_memory) {
      buckets.spills.emplace_back(merge.scratch);
      filled = merge.survey.uses[target];
    }
    buckets.of_target.push_back(buckets.spills.size() - 1);
  }
  Progress progress{"Merging blocks", merge.survey.blocks.size()};
  std::mutex mutex;
  parallel_for(merge.survey.blocks.size(), std::min(merge.threads, store::most_readers), [&](std::size_t number) {
    const auto& planned = merge.survey.blocks[number];
    auto uses = uses_in(planned, merge);
    const std::scoped_lock lock{mutex};
    for (auto& use : uses) {
      use.target = planned.targets.at(use.target);
      use.shard = planned.shards.at(use.shard);
      if (use.target != not_planned && use.shard != not_planned) buckets.spills[buckets.of_target[use.target]].add(use);
    }
    progress.advance();
  });
  return buckets;
}

std::vector<JudgedWord> judge_bucket(const Merge& merge, const store::Spill<Use>& spill, std::size_t first_target,
                                     std::size_t targets) {
  std::vector<std::vector<Use>> uses(targets);
  for (std::size_t word = 0; word < targets; ++word) uses[word].reserve(merge.survey.uses[first_target + word]);
  spill.for_each([&](const Use& use) { uses[use.target - first_target].push_back(use); });
  std::vector<std::size_t> order(targets);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater{}, [&](std::size_t word) { return uses[word].size(); });
  std::vector<JudgedWord> judged(targets);
  parallel_for(targets, merge.threads, [&](std::size_t turn) {
    auto own = std::move(uses[order[turn]]);
    std::ranges::sort(own, {}, [](const Use& use) { return std::tuple{use.shard, use.word, use.words}; });
    const bool is_large = own.size() * static_cast<std::size_t>(merge.threads) > merge.most_uses_in_memory;
    judged[order[turn]] = judge_word(merge, first_target + order[turn], own, is_large ? merge.threads : 1);
  });
  return judged;
}

}  // namespace

Tags merge_uses(const Merge& merge, store::TagsWriter& file) {
  std::set<std::string_view> occurring;
  for (const auto& reading : merge.plan.readings) {
    if (reading.form.find(' ') == std::string::npos) {
      occurring.insert(reading.lemma);  // an expression's are only possible
    }
  }
  auto [bucket_of, spills] = sort_into_buckets(merge);
  Progress progress{"Deciding senses", spills.size()};
  Tags tags;
  std::uint64_t written = 0;
  for (std::size_t bucket = 0; !spills.empty(); spills.pop_front(), ++bucket) {
    std::vector<TaggedUse> uses;
    const auto targets = std::ranges::equal_range(bucket_of, bucket).size();
    for (auto& judged : judge_bucket(merge, spills.front(), tags.words.size(), targets)) {
      const auto& word = merge.plan.targets[tags.words.size()];
      const std::uint8_t occurs = !judged.uses.empty() || occurring.contains(word) ? 1 : 0;
      tags.words.push_back({word, occurs, static_cast<std::uint32_t>(tags.senses.size()),
                            static_cast<std::uint32_t>(judged.senses.size()), written, judged.uses.size()});
      written += judged.uses.size();
      std::ranges::move(judged.senses, std::back_inserter(tags.senses));
      tags.checked += judged.checked;
      uses.insert(uses.end(), judged.uses.begin(), judged.uses.end());
    }
    file.add(uses);
    progress.advance();
  }
  return tags;
}

}  // namespace sensedrift::pipeline
