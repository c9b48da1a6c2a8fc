#include "sensedrift/trends/evidence.hpp"

#include <algorithm>
#include <cmath>

#include <Eigen/Cholesky>

#include "sensedrift/trends/unmixing.hpp"
namespace sensedrift::trends {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The tagger's likelihoods are as true to a word as if they had been checked on this many of its uses.
constexpr double worth_of_calibration = 30;

/// Numbers the values that are marked, in order.
struct Numbering {
  void mark(std::uint32_t value) {
    if (value >= numbers.size()) numbers.resize(value + 1, no_row);
    numbers[value] = 0;
  }

  /// Returns those values.
  std::vector<std::uint32_t> finish() {
    std::vector<std::uint32_t> values;
    for (std::uint32_t value = 0; value < numbers.size(); ++value) {
      if (numbers[value] == no_row) continue;
      numbers[value] = static_cast<std::uint32_t>(values.size());
      values.push_back(value);
    }
    return values;
  }

  std::vector<std::uint32_t> numbers;
};

/// A genre's effect on the shares is told only from how it differs from other genres in the same epochs. Its prior is
/// worth one use, so a genre that is never seen beside another leaves a variance that no test can pass.
void hold_genres_constant(Evidence& evidence, const Cells& cells) {
  const auto genres = evidence.genres.rows();
  const MatrixXd mixes = evidence.genres.rowwise() / evidence.worth.transpose();
  const VectorXd totals = evidence.genres.rowwise().sum();
  MatrixXd information = -mixes * evidence.genres.matrix().transpose();
  information.diagonal().array() += totals.array() + 1;
  MatrixXd contrasts = MatrixXd::Zero(evidence.shares.rows(), genres);
  for (Index epoch = 0; epoch < evidence.length(); ++epoch) {
    contrasts += (cells.shares.middleCols(epoch * genres, genres).colwise() - evidence.shares.col(epoch)).matrix() *
                 evidence.genres.col(epoch).matrix().asDiagonal();
  }
  const Eigen::LLT<MatrixXd> factors{information};
  const MatrixXd from_one_mix = mixes.colwise() - totals / totals.sum();
  evidence.shares = (evidence.shares - (contrasts * factors.solve(from_one_mix)).array()).max(0);
  evidence.shares.rowwise() /= evidence.shares.colwise().sum().eval();
  evidence.imbalance = MatrixXd{factors.matrixL().solve(from_one_mix)};
}

void add_cells(Evidence& evidence, const Cells& cells, Index genres) {
  const auto by_epoch = [&](const ArrayXd& values) { return values.reshaped(genres, evidence.length()); };
  const ArrayXd weight = by_epoch(cells.weight).colwise().sum();
  evidence.worth = weight.square() / by_epoch(cells.variance).colwise().sum().transpose();
  evidence.genres = by_epoch(cells.weight).rowwise() * (evidence.worth / weight).transpose();
  evidence.heaviest = by_epoch(cells.heaviest).colwise().maxCoeff().transpose() * evidence.worth / weight;
  for (Index epoch = 0; epoch < evidence.length(); ++epoch) {
    evidence.shares.col(epoch) = cells.shares.middleCols(epoch * genres, genres).matrix() *
                                 (evidence.genres.col(epoch) / evidence.worth[epoch]).matrix();
  }
  evidence.shares = evidence.shares.min(1);
  evidence.freedom = cells.freedom;
}

struct Sums {
  double worth = 0;
  double uses = 0;  ///< Of one sense.

  [[nodiscard]] double log_likelihood() const {
    const auto term = [&](double part) { return part > 0 ? part * std::log(part / worth) : 0; };
    return term(uses) + term(worth - uses);
  }
};

double deviance(const Sums& before, const Sums& all) {
  const Sums after{all.worth - before.worth, all.uses - before.uses};
  return std::max(2 * (before.log_likelihood() + after.log_likelihood() - all.log_likelihood()), 0.0);
}

}  // namespace

Evidence gather_evidence(Tally& tally, const Frame& frame, bool weighs) {
  auto counts = std::move(tally.counts);
  std::erase_if(counts,
                [&](const Count& count) { return count.uses <= 0 || frame.epoch_of[count.document] == no_epoch; });
  Numbering senses, epochs;
  for (const auto& count : counts) {
    senses.mark(count.sense);
    epochs.mark(frame.epoch_of[count.document]);
  }
  for (const auto* use : tally.uses) {
    if (weighs && use->right != no_sense) senses.mark(use->right);
  }
  const auto genres = static_cast<Index>(frame.genres);
  Evidence evidence{senses.finish(), epochs.finish()};
  evidence.times.resize(std::ssize(evidence.epochs));
  if (counts.empty()) return evidence;
  std::ranges::transform(evidence.epochs, evidence.times.begin(), [&](auto epoch) { return frame.epochs[epoch].time; });
  evidence.counts = evidence.seen = evidence.similarity = evidence.confidence =
      ArrayXXd::Zero(std::ssize(evidence.senses), evidence.length());
  std::vector<Index> cell_of;
  cell_of.reserve(counts.size());
  for (auto& count : counts) {
    count.sense = senses.numbers[count.sense];
    const auto epoch = epochs.numbers[frame.epoch_of[count.document]];
    evidence.counts(count.sense, epoch) += count.uses;
    evidence.seen(count.sense, epoch) += count.seen;
    evidence.similarity(count.sense, epoch) += count.similarity;
    evidence.confidence(count.sense, epoch) += count.confidence;
    cell_of.push_back(epoch * genres + frame.genre_of[count.document]);
  }
  evidence.worth = evidence.counts.colwise().sum();
  evidence.shares = evidence.counts.rowwise() / evidence.worth.transpose();
  evidence.imbalance.resize(0, evidence.length());
  if (weighs) {
    auto cells =
        weigh_documents(counts, cell_of, evidence.counts.rows(), evidence.length() * genres, frame.has_documents);
    const auto reliability = tally.uses.empty() ? Reliability{ArrayXd::Ones(evidence.counts.rows())}
                                                : unmix(cells, tally.uses, senses.numbers);
    add_cells(evidence, cells, genres);
    evidence.inflation = cells.inflation / reliability.of_use;
    evidence.misreading = (1 / reliability.of_use - 1) / (worth_of_calibration + reliability.checked);
    if (genres > 1) hold_genres_constant(evidence, cells);
  }
  if (!weighs || !frame.has_documents) evidence.heaviest.setZero(evidence.length());
  return evidence;
}

Pooled pool(const Evidence& evidence, Stretch stretch) {
  constexpr double most_from_one_document = 2.0 / 3;
  const auto worth = evidence.worth.segment(stretch.begin, stretch.size()).matrix();
  const auto mean = [&](const ArrayXXd& columns) -> ArrayXd {
    return columns.middleCols(stretch.begin, stretch.size()).matrix() * worth / worth.sum();
  };
  return {mean(evidence.shares), worth.sum(), mean(evidence.imbalance),
          evidence.heaviest.segment(stretch.begin, stretch.size()).maxCoeff() > most_from_one_document * worth.sum()};
}

double variance_between(const Pooled& first, const Pooled& second) {
  return 1 / first.worth + 1 / second.worth + (first.imbalance - second.imbalance).square().sum();
}

double step_score(const Pooled& first, const Pooled& second, Index sense) {
  const Sums one{first.worth, first.worth * first.shares[sense]};
  const Sums both{one.worth + second.worth, one.uses + second.worth * second.shares[sense]};
  return std::sqrt(deviance(one, both) * (1 / first.worth + 1 / second.worth) / variance_between(first, second));
}

Split clearest_split(const Evidence& evidence, Index sense, Stretch epochs, double sign, double scatter) {
  const auto whole = pool(evidence, epochs);
  const Sums all{whole.worth, whole.worth * whole.shares[sense]};
  Sums before;
  Split best;
  ArrayXd deviances{epochs.size() - 1};
  for (auto epoch = epochs.begin + 1; epoch < epochs.end; ++epoch) {
    before.worth += evidence.worth[epoch - 1];
    before.uses += evidence.worth[epoch - 1] * evidence.shares(sense, epoch - 1);
    const double found = deviances[epoch - epochs.begin - 1] = deviance(before, all);
    if (found > best.deviance && sign * (whole.shares[sense] - before.uses / before.worth) >= 0) best = {epoch, found};
  }
  best.chance = 1 / std::max(((deviances - best.deviance).min(0) / (2 * scatter)).exp().sum(), 1.0);
  return best;
}

}  // namespace sensedrift::trends
