#include "sensedrift/trends/unmixing.hpp"

#include <algorithm>
#include <cmath>
namespace sensedrift::trends {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

/// A cell starts from the word's own shares as if it had this many uses of them. Else thin epochs would keep the
/// tagger's errors and thick ones lose them, which would look like a trend.
constexpr double borrowed_uses = 1;
/// A checked sample has half the say on a sense when it has this many uses of it.
constexpr double doubt_of_checks = 5;
constexpr double least_reliability = 0.1;

/// A use that may be of several senses.
struct Guess {
  std::array<std::uint16_t, likely_senses> rows{};
  std::array<float, likely_senses> odds{};
  float weight = 0;

  /// Calls `take` with each of its senses and the chance that it is of that one.
  void share_out(const ArrayXd& shares, const auto& take) const {
    std::array<double, likely_senses> chances{};
    double all = 0;
    for (std::size_t at = 0; at < likely_senses; ++at) all += chances[at] = odds[at] * shares[rows[at]];
    all = 1 / all;
    for (std::size_t at = 0; at < likely_senses; ++at) take(rows[at], chances[at] * all);
  }
};

/// Only its senses that have a row compete.
Guess guess_of(const TaggedUse& use, std::span<const std::uint32_t> rows, double weight) {
  static const auto odds = [] {
    std::array<float, 256> all{};
    for (std::size_t gap = 0; gap < all.size(); ++gap) all.at(gap) = std::exp(-static_cast<float>(gap) * gap_unit);
    return all;
  }();
  Guess guess{.weight = static_cast<float>(weight)};
  for (std::size_t at = 0, kept = 0; at < likely_senses; ++at) {
    if (use.likely[at] >= rows.size() || rows[use.likely[at]] == no_row) continue;
    guess.rows[kept] = static_cast<std::uint16_t>(rows[use.likely[at]]);
    guess.odds[kept++] = odds[use.gaps[at]];
  }
  return guess;
}

/// The uses of a cell, or of a whole word.
struct Mixture {
  explicit Mixture(Index senses) : sure{ArrayXd::Zero(senses)} {}

  void add(const Guess& guess) {
    weight += guess.weight;
    if (guess.odds[1] == 0) {
      sure[guess.rows[0]] += guess.weight;
    } else {
      guesses.push_back(guess);
    }
  }

  /// The weight of each sense, if these are the shares.
  [[nodiscard]] ArrayXd shared_out(const ArrayXd& shares) const {
    ArrayXd sums = sure;
    for (const auto& guess : guesses) {
      guess.share_out(shares, [&](Index row, double chance) { sums[row] += guess.weight * chance; });
    }
    return sums;
  }

  /// By expectation and maximisation, with SQUAREM's extrapolation from each two steps.
  [[nodiscard]] ArrayXd likeliest_shares(const ArrayXd& usual, double borrowed) const {
    constexpr int most_rounds = 12;
    const auto step = [&](const ArrayXd& shares) -> ArrayXd {
      return ((shared_out(shares) + borrowed * usual) / (weight + borrowed)).max(1e-9);
    };
    ArrayXd shares = step(usual + 1e-3);
    for (int round = 0; round < most_rounds; ++round) {
      const ArrayXd first = step(shares) - shares;
      if (first.abs().maxCoeff() < 2e-4) return shares + first;
      const ArrayXd next = step(shares + first);
      const ArrayXd bend = next - shares - 2 * first;
      const double reach = std::clamp(first.matrix().norm() / (bend.matrix().norm() + 1e-12), 1.0, 8.0);
      shares = step((shares + 2 * reach * first + reach * reach * bend).max(next / 10));
    }
    return shares;
  }

  ArrayXd sure;
  std::vector<Guess> guesses;
  double weight = 0;
};

struct Checked {
  Guess guess;
  Index cell = 0;
  Index right = 0;
};

/// Of what the estimate gives to a sense, moves to others the part that the checked uses say is theirs.
void correct(Cells& cells, std::span<const Checked> checked, const Eigen::ArrayXXd& priors) {
  const auto senses = cells.shares.rows();
  Eigen::MatrixXd errors = Eigen::MatrixXd::Zero(senses, senses);
  ArrayXd weights = ArrayXd::Constant(senses, doubt_of_checks);
  for (const auto& use : checked) {
    Eigen::VectorXd chances = Eigen::VectorXd::Zero(senses);
    use.guess.share_out(priors.col(use.cell), [&](Index row, double chance) { chances[row] += chance; });
    errors += (Eigen::VectorXd::Unit(senses, use.right) - chances) * chances.transpose();
    weights += chances.array();
  }
  cells.shares = (cells.shares + (errors * (cells.shares.colwise() / weights).matrix()).array()).max(0);
  cells.shares.rowwise() /= cells.shares.colwise().sum().max(1e-9).eval();
}

}  // namespace

Reliability unmix(Cells& cells, std::span<const TaggedUse* const> uses, std::span<const std::uint32_t> rows) {
  constexpr std::size_t uses_for_the_usual = 4000;
  const auto senses = cells.shares.rows();
  const auto stride = uses.size() / uses_for_the_usual + 1;
  Mixture whole{senses};
  std::vector<Mixture> mixtures(static_cast<std::size_t>(cells.shares.cols()), whole);
  std::vector<Checked> checked;
  for (std::size_t at = 0, document = 0; at < uses.size(); ++at) {
    const auto& use = *uses[at];
    if (at > 0 && use.document != uses[at - 1]->document) ++document;
    const auto [cell, weight] = cells.documents[document];
    const auto guess = guess_of(use, rows, weight * use.weight);
    mixtures[static_cast<std::size_t>(cell)].add(guess);
    if (at % stride == 0) whole.add(guess);
    if (use.right != no_sense) checked.push_back({guess, cell, rows[use.right]});
  }
  const auto usual = whole.likeliest_shares(ArrayXd::Constant(senses, 1 / static_cast<double>(senses)), 0);
  Eigen::ArrayXXd priors = cells.shares;
  ArrayXd doubt = ArrayXd::Zero(senses);
  ArrayXd variance = ArrayXd::Constant(senses, 1e-9);
  for (Index cell = 0; cell < cells.shares.cols(); ++cell) {
    const auto& mixture = mixtures[static_cast<std::size_t>(cell)];
    if (mixture.weight == 0) continue;
    const ArrayXd prior = mixture.likeliest_shares(usual, borrowed_uses * cells.variance[cell] / cells.weight[cell]);
    ArrayXd sums = mixture.sure;
    for (const auto& guess : mixture.guesses) {
      guess.share_out(prior, [&](Index row, double chance) {
        sums[row] += guess.weight * chance;
        doubt[row] += guess.weight * chance * (1 - chance);
      });
    }
    cells.shares.col(cell) = sums / sums.sum();
    priors.col(cell) = prior;
    variance += mixture.weight * prior * (1 - prior);
  }
  if (!checked.empty()) correct(cells, checked, priors);
  return {(1 - doubt / variance).max(least_reliability), static_cast<double>(checked.size())};
}

}  // namespace sensedrift::trends
