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

std::vector<TestedPair> find_pairs(const History& history, std::span<const std::span<const float>> vectors,
                                   std::span<const std::vector<TestedShift>> shifts) {
  std::vector<TestedPair> pairs;
  const auto& senses = history.evidence.senses;
  for (std::uint32_t first = 0; first < senses.size() && !vectors.empty(); ++first) {
    for (std::uint32_t second = first + 1; second < senses.size(); ++second) {
      if (vectors[senses[first]].empty() || vectors[senses[second]].empty()) continue;
      const double similarity = maths::dot(vectors[senses[first]], vectors[senses[second]]);
      if (similarity < (history.is_tested() ? least_standardised_similarity : least_similarity)) continue;
      const double correlation =
          maths::pearson(ArrayXd{history.fitted.row(first)}, ArrayXd{history.fitted.row(second)});
      auto& tested = pairs.emplace_back(Pair{first, second, similarity, correlation});
      if (correlation >= least_correlation) tested.p = 0;
      if (tested.p == 0 && history.is_tested()) {
        // Senses that share documents share their noise, so each must also really move.
        tested.p =
            std::max({p_of_moving_together(history, first, second), shifts[first].front().p, shifts[second].front().p});
      }
    }
  }
  return pairs;
}

void join_families(std::span<Pair> pairs, const History& history) {
  std::vector<std::uint32_t> family(history.evidence.senses.size());
  std::ranges::iota(family, 0);
  for (const auto& pair : pairs) {
    const auto [kept, joined] = std::minmax({family[pair.sense], family[pair.other_sense]});
    std::ranges::replace(family, joined, kept);
  }
  ArrayXXd sums = ArrayXXd::Zero(history.senses(), history.length());
  for (Index sense = 0; const auto first : family) sums.row(first) += history.fitted.row(sense++);
  for (auto& pair : pairs) {
    pair.family = family[pair.sense];
    const auto curve = sums.row(pair.family);
    const double gain = curve[curve.size() - 1] - curve[0];
    pair.direction = 2 * std::abs(gain) > curve.maxCoeff() - curve.minCoeff() ? direction_of(gain) : Direction::stable;
  }
}

}  // namespace sensedrift::trends
