#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sensedrift/records/results.hpp"

namespace sensedrift {

/// The senses that cooperate with the winner of a change, each as the `other_sense` of its pair.
std::vector<Pair> allies_in(const Results& results, const Change& change);

/// Of the whole vocabulary.
struct Summary {
  explicit Summary(const Results& results);

  std::uint64_t fitted = 0;                 ///< Words that have a trend.
  std::array<std::uint64_t, 3> verdicts{};  ///< Of those, by `Verdict`.
  std::uint64_t grammatical = 0;            ///< Changes.
  std::uint64_t cooperative = 0;            ///< Changes whose winner has an ally.
  std::array<std::uint64_t, 3> shifts{};    ///< These two by `Direction`.
  std::array<std::uint64_t, 3> families{};
  std::vector<std::array<std::uint64_t, 2>> by_epoch;  ///< Semantic and grammatical changes.

  [[nodiscard]] std::uint64_t words(Verdict verdict) const { return verdicts.at(static_cast<std::size_t>(verdict)); }
};

}  // namespace sensedrift
