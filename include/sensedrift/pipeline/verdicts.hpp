#pragma once

#include <span>
#include <vector>

#include "sensedrift/pipeline/merge.hpp"

namespace sensedrift::pipeline {

/// One word's rows of the `Tags`.
struct JudgedWord {
  std::vector<SenseSummary> senses;
  std::vector<TaggedUse> uses;
  std::uint64_t checked = 0;
};

/// Gives the uses of one target their groups of senses. The uses are numbered as in the plan.
JudgedWord judge_word(const Merge& merge, std::size_t target, std::span<const Use> uses, int threads);

}  // namespace sensedrift::pipeline
