#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sensedrift/records/results.hpp"

/// From counts to shares, trends, changes and scores, by the rules of Hu, Li and Liang 2019.
namespace sensedrift::trends {

struct SenseCounts {
  std::string key;
  std::string pos;
  std::string gloss;
  std::span<const float> vector;  ///< Of length 1; empty if it is not known.
  std::map<std::uint32_t, double> by_epoch;
  std::string label, keys, usage;  ///< As in `SenseSummary`.
};

/// The epochs that the scores compare. Each defaults to the word's first or last.
struct Periods {
  std::optional<std::uint32_t> reference;
  std::optional<std::uint32_t> focus;
};

/// How many uses of an epoch were really tagged, where the counts are estimates from a sample.
using SampleSizes = std::map<std::uint32_t, double>;

/// Appends a word to every table of the results. Its senses go in order of their keys; those without a use are dropped.
/// Returns the row of each in `Results::senses`.
std::vector<std::uint32_t> add_word(Results& results, WordSummary word, const std::vector<SenseCounts>& senses,
                                    const Periods& periods, const SampleSizes& sizes = {});

}  // namespace sensedrift::trends
