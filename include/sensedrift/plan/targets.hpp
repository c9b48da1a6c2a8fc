#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sensedrift/plan/census.hpp"

namespace sensedrift::plan {

using Eligible = std::function<bool(const std::string& lemma)>;

/// The lemmas with the highest frequency in any quarter of the corpus's span, so that those which come or go count
/// too. Without `min_uses` they need one use for each 40,000 words of the corpus, but at least 5 and at most 50.
std::vector<std::string> frequent_lemmas(const Census& census, const Eligible& eligible, std::size_t most,
                                         std::optional<int> min_uses);

/// The paper's: at least 10 uses a year for more than 50 years in a row.
std::vector<std::string> lasting_lemmas(const Census& census, const Eligible& eligible);

/// The share of each year's uses to tag, so that each decade has about `wanted`, or all that it has.
std::vector<float> tag_rates(std::span<const YearSummary> years, std::span<const float> uses_by_year, int wanted);

/// The share of each year's uses to keep, so that about `wanted` are kept and the years get as equal parts as they can.
std::vector<float> sample_rates(std::span<const float> uses_by_year, double wanted);

}  // namespace sensedrift::plan
