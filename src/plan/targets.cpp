#include "sensedrift/plan/targets.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

namespace sensedrift::plan {
namespace {

constexpr std::size_t periods = 4;

/// Shares of a form add up to a little less than a whole use.
constexpr float rounding = 0.01F;

std::array<double, periods> by_period(const std::vector<YearSummary>& years, const auto& value_in) {
  std::array<double, periods> sums{};
  const auto span = static_cast<std::size_t>(years.back().year - years.front().year) + 1;
  for (std::size_t year = 0; year < years.size(); ++year) {
    sums.at(static_cast<std::size_t>(years[year].year - years.front().year) * periods / span) +=
        static_cast<double>(value_in(year));
  }
  return sums;
}

}  // namespace

std::vector<std::string> frequent_lemmas(const Census& census, const Eligible& eligible, std::size_t most,
                                         std::optional<int> min_uses) {
  const auto words = by_period(census.years(), [&](std::size_t year) { return census.years()[year].words; });
  const double all_words = std::reduce(words.begin(), words.end());
  const double least = min_uses ? *min_uses : std::clamp(all_words / 40'000, 5.0, 50.0);

  std::vector<std::pair<double, std::string>> ranked;
  for (const auto& lemma : census.lemmas()) {
    const auto uses_by_year = census.uses_of(lemma);
    const auto uses = by_period(census.years(), [&](std::size_t year) { return uses_by_year[year]; });
    if (std::reduce(uses.begin(), uses.end()) + rounding < least || !eligible(lemma)) continue;
    double peak = 0;
    for (std::size_t period = 0; period < periods; ++period) {
      // The floor keeps a period with hardly any text from making its few words the most frequent.
      peak = std::max(peak, uses.at(period) / std::max(words.at(period), all_words / 50));
    }
    ranked.emplace_back(-peak, lemma);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), most));
  std::vector<std::string> lemmas;
  lemmas.reserve(ranked.size());
  for (auto& entry : ranked) lemmas.push_back(std::move(entry.second));
  std::ranges::sort(lemmas);
  return lemmas;
}

std::vector<std::string> lasting_lemmas(const Census& census, const Eligible& eligible) {
  const auto& years = census.years();
  std::vector<std::string> lemmas;
  for (const auto& lemma : census.lemmas()) {
    const auto uses = census.uses_of(lemma);
    int in_a_row = 0;
    for (std::size_t year = 0; year < years.size() && in_a_row <= 50; ++year) {
      if (year > 0 && years[year].year != years[year - 1].year + 1) in_a_row = 0;
      in_a_row = uses[year] + rounding >= 10 ? in_a_row + 1 : 0;
    }
    if (in_a_row > 50 && eligible(lemma)) lemmas.push_back(lemma);
  }
  return lemmas;
}

std::vector<float> tag_rates(std::span<const YearSummary> years, std::span<const float> uses_by_year, int wanted) {
  const auto decade_of = [](const YearSummary& year) { return std::floor(year.year / 10.0); };
  std::map<double, float> uses;
  for (std::size_t year = 0; year < years.size(); ++year) uses[decade_of(years[year])] += uses_by_year[year];
  std::vector<float> rates(years.size());
  const auto most = static_cast<float>(wanted);
  std::ranges::transform(years, rates.begin(),
                         [&](const YearSummary& year) { return most / std::max(uses[decade_of(year)], most); });
  return rates;
}

std::vector<float> sample_rates(std::span<const float> uses_by_year, double wanted) {
  std::vector<float> ascending{uses_by_year.begin(), uses_by_year.end()};
  std::ranges::sort(ascending);
  // What a thin year cannot fill goes to the others.
  double quota = wanted;
  for (std::size_t year = 0; year < ascending.size(); ++year) {
    quota = wanted / static_cast<double>(ascending.size() - year);
    if (ascending[year] > quota) break;
    wanted -= ascending[year];
  }
  std::vector<float> rates;
  rates.reserve(uses_by_year.size());
  for (const float uses : uses_by_year) rates.push_back(uses > quota ? static_cast<float>(quota / uses) : 1.0F);
  return rates;
}

}  // namespace sensedrift::plan
