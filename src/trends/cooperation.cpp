#include "sensedrift/trends/cooperation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sensedrift/maths/significance.hpp"
#include "sensedrift/maths/statistics.hpp"

namespace sensedrift::trends {
namespace {

constexpr double least_correlation = 0.6;
constexpr double least_similarity = 0.6;
/// Standardised vectors lack the direction that all of a model's share, so their cosines are lower.
constexpr double least_standardised_similarity = 0.4;

double autocorrelation(std::span<const double> values) {
  const double found = maths::pearson(values.first(values.size() - 1), values.subspan(1));
  return std::isnan(found) ? 0 : found;
}

/// Any two smooth curves correlate. Their moves from one epoch to the next do only if something ties them.
double p_of_moving_together(const History& history, Index first, Index second) {
  constexpr std::size_t fewest_moves = 6;
  const auto& worth = history.evidence.worth;
  std::array<std::vector<double>, 2> moves;
  for (Index epoch = 1; epoch < history.length(); ++epoch) {
    const auto move = [&](Index sense) {
      return (std::sqrt(history.evidence.shares(sense, epoch)) - std::sqrt(history.evidence.shares(sense, epoch - 1))) /
             std::sqrt(1 / worth[epoch] + 1 / worth[epoch - 1]);
    };
    if (move(first) == 0 && move(second) == 0) continue;
    moves[0].push_back(move(first));
    moves[1].push_back(move(second));
  }
  if (moves[0].size() < fewest_moves) return 1;
  for (auto& own : moves) own = maths::ranks_of(own);
  // Bartlett's formula. Noise alone gives 1.5, since each epoch is in two moves.
  const double both = autocorrelation(moves[0]) * autocorrelation(moves[1]);
  const double independent = static_cast<double>(moves[0].size()) / std::max(1.5, (1 + both) / (1 - both + 1e-9));
  const double correlation = maths::pearson(moves[0], moves[1]);
  if (std::isnan(correlation) || independent <= 3) return 1;
  return maths::normal_tail(std::atanh(std::min(correlation, 0.95)) * std::sqrt((independent - 3) / 1.06));
}

}  // namespace

std::vector<TestedPair> find_pairs(const History& history, std::span<const std::span<const float>> vectors) {
  std::vector<TestedPair> pairs;
  const auto& senses = history.evidence.senses;
  for (std::uint32_t first = 0; first < senses.size() && !vectors.empty(); ++first) {
    for (std::uint32_t second = first + 1; second < senses.size(); ++second) {
      if (vectors[senses[first]].empty() || vectors[senses[second]].empty()) continue;
      const double similarity = maths::dot(vectors[senses[first]], vectors[senses[second]]);
      if (similarity < (history.is_tested() ? least_standardised_similarity : least_similarity)) continue;
      const double correlation = maths::pearson(ArrayXd{history.fitted.row(first)}, ArrayXd{history.fitted.row(second)});
      auto& tested = pairs.emplace_back(Pair{first, second, similarity, correlation});
      if (correlation >= least_correlation) {
        tested.p = history.is_tested() ? p_of_moving_together(history, first, second) : 0;
      }
    }
  }
  return pairs;
}

void join_families(std::span<Pair> pairs, std::span<const double> gains) {
  std::vector<std::uint32_t> family(gains.size());
  std::iota(family.begin(), family.end(), 0);
  for (const auto& pair : pairs) {
    const auto [kept, joined] = std::minmax({family[pair.sense], family[pair.other_sense]});
    std::ranges::replace(family, joined, kept);
  }
  std::vector<double> sums(gains.size());
  for (std::size_t sense = 0; sense < gains.size(); ++sense) sums[family[sense]] += gains[sense];
  for (auto& pair : pairs) {
    pair.family = family[pair.sense];
    pair.direction = direction_of(sums[pair.family]);
  }
}

}  // namespace sensedrift::trends
