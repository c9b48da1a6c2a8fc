#include "sensedrift/trends/scores.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "sensedrift/maths/statistics.hpp"
#include "sensedrift/records/induction.hpp"

namespace sensedrift::trends {
namespace {

Stretch stretch_of(const Evidence& evidence, EpochRange range) {
  const auto& epochs = evidence.epochs;
  return {std::ranges::lower_bound(epochs, range[0]) - epochs.begin(),
          std::ranges::upper_bound(epochs, range[1]) - epochs.begin()};
}

/// Chance falls on both sides of 0. Cut off at 0, it would rank words by their frequency.
double signed_root(double square) { return std::copysign(std::sqrt(std::abs(square)), square); }

/// The Jensen-Shannon distance, less what two samples of one distribution would have.
double distance_beyond_chance(const History& history, const Pooled& before, const Pooled& after, double distance) {
  const ArrayXd both = (before.shares + after.shares) / 2;
  double by_chance = 0;
  for (Index sense = 0; sense < history.senses(); ++sense) {
    const double variance = variance_between(before, after) * history.scatter_of(sense).typical();
    by_chance += std::min(variance * (1 - both[sense]) / (8 * std::numbers::ln2), both[sense]);
  }
  return signed_root(distance * distance - by_chance);
}

/// Each genre gets the lesser of its two parts, so one that only one period has counts for nothing.
GenreWeights genre_weights(const Evidence& evidence, const std::array<Stretch, 2>& sides, std::size_t genres) {
  GenreWeights weights{std::vector<double>(genres, 1), std::vector<double>(genres, 1)};
  if (evidence.genres.rows() < 2) return weights;
  std::array<ArrayXd, 2> mixes;
  std::ranges::transform(sides, mixes.begin(), [&](Stretch side) -> ArrayXd {
    const auto worth = evidence.genres.middleCols(side.begin, side.size());
    return worth.rowwise().sum() / worth.sum();
  });
  for (const std::size_t side : {0U, 1U}) {
    const ArrayXd own = mixes[0].min(mixes[1]) / mixes.at(side).max(1e-12);
    weights.at(side).assign(own.begin(), own.end());
  }
  return weights;
}

}  // namespace

GenreWeights add_scores(WordSummary& word, const History& history, const Periods& periods) {
  constexpr double novelty_smoothing = 0.01;
  const auto& evidence = history.evidence;
  const auto& epochs = evidence.epochs;
  const std::size_t quarter = history.is_tested() ? std::max<std::size_t>((epochs.size() + 2) / 4, 1) : 1;
  word.reference = periods.reference.value_or(EpochRange{epochs.front(), epochs[quarter - 1]});
  word.focus = periods.focus.value_or(EpochRange{epochs[epochs.size() - quarter], epochs.back()});
  const auto early = stretch_of(evidence, word.reference);
  const auto late = stretch_of(evidence, word.focus);
  if (early.size() == 0 || late.size() == 0 || (early.begin < late.end && late.begin < early.end)) return {};
  if (word.has_senses()) {
    const auto before = pool(evidence, early);
    const auto after = pool(evidence, late);
    word.jsd = maths::jensen_shannon_distance(before.shares, after.shares);
    word.novelty = ((after.shares + novelty_smoothing) / (before.shares + novelty_smoothing)).maxCoeff();
    word.score = history.is_tested() ? distance_beyond_chance(history, before, after, word.jsd) : word.novelty;
  }
  return genre_weights(evidence, {early, late}, static_cast<std::size_t>(std::max<Index>(evidence.genres.rows(), 1)));
}

void add_distances(Results& results, std::span<const Distances> distances) {
  constexpr double least_spread = 0.02;
  std::vector<double> known;
  for (const auto& own : distances) {
    if (!std::isnan(own.true_prt)) known.push_back(own.true_prt);
  }
  std::ranges::sort(known);
  const double typical = known.empty() ? 0 : known[known.size() / 2];
  for (std::size_t row = 0; const auto [apd, prt, true_prt] : distances) {
    auto& word = results.words[row++];
    word.apd = apd;
    word.prt = prt;
    if (!results.is_tested() && !word.has_senses()) word.score = apd;
    if (!results.is_tested() || std::isnan(true_prt)) continue;
    // The more of PRT is chance, the less its estimate is trusted.
    const double doubt = std::pow(2 * (prt - true_prt) / std::max(typical, least_spread), 2);
    // APD by itself ranks words by how varied their uses are, even where nothing changes. As a factor it cannot.
    const double by_vectors = signed_root((true_prt + doubt * typical) / (1 + doubt)) * std::pow(2 * apd, 2);
    // Induced senses come from the same vectors, and would only add their own noise.
    const bool is_induced = std::ranges::contains(std::span{results.senses}.subspan(word.first_sense, word.sense_count),
                                                  induced_usage, &SenseSummary::usage);
    word.score = std::isnan(word.score) || is_induced ? by_vectors : (word.score + by_vectors) / 2;
  }
}

}  // namespace sensedrift::trends
