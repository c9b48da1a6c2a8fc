#include "sensedrift/trends/history.hpp"

#include <algorithm>

#include "sensedrift/maths/statistics.hpp"
#include "sensedrift/trends/changes.hpp"

namespace sensedrift::trends {
namespace {

constexpr std::size_t highest_degree = 4;
constexpr double least_similarity = 0.6;
constexpr double least_correlation = 0.6;
constexpr double novelty_smoothing = 0.01;

/// One word's senses that have a use, over the epochs in which it has one.
struct History {
  std::vector<const SenseCounts*> senses;
  std::vector<std::uint32_t> epochs;
  Series counts, shares, fitted;
  Series seen;  ///< The counts within the sample.
  double uses = 0;
  std::size_t degree = 0;
};

History fit(const std::vector<SenseCounts>& senses, const std::vector<Epoch>& epochs, const SampleSizes& sizes) {
  History history;
  std::map<std::uint32_t, double> totals;
  for (const auto& sense : senses) {
    for (const auto& [epoch, count] : sense.by_epoch) {
      if (count <= 0) continue;
      totals[epoch] += count;
      history.uses += count;
      if (history.senses.empty() || history.senses.back() != &sense) history.senses.push_back(&sense);
    }
  }
  if (totals.empty()) return history;
  std::ranges::stable_sort(history.senses, {}, &SenseCounts::key);
  for (const auto& entry : totals) history.epochs.push_back(entry.first);
  history.degree = std::min(highest_degree, totals.size() - 1);
  std::vector<double> years(history.epochs.size());
  std::ranges::transform(history.epochs, years.begin(), [&](std::uint32_t epoch) { return epochs[epoch].time; });
  for (const auto* sense : history.senses) {
    auto& counts = history.counts.emplace_back();
    auto& shares = history.shares.emplace_back();
    auto& seen = history.seen.emplace_back();
    for (const auto& [epoch, total] : totals) {
      counts.push_back(sense->by_epoch.contains(epoch) ? sense->by_epoch.at(epoch) : 0);
      shares.push_back(counts.back() / total);
      seen.push_back(sizes.contains(epoch) ? shares.back() * sizes.at(epoch) : counts.back());
    }
    history.fitted.push_back(maths::fit_polynomial(years, shares, static_cast<int>(history.degree)));
  }
  return history;
}

std::vector<double> shares_in(const History& history, std::uint32_t epoch) {
  const auto column = static_cast<std::size_t>(std::ranges::find(history.epochs, epoch) - history.epochs.begin());
  std::vector<double> shares;
  if (column == history.epochs.size()) return shares;
  for (const auto& sense : history.shares) shares.push_back(sense[column]);
  return shares;
}

void add_scores(WordSummary& word, const History& history, const Periods& periods) {
  word.reference = periods.reference.value_or(history.epochs.front());
  word.focus = periods.focus.value_or(history.epochs.back());
  const auto before = shares_in(history, word.reference);
  const auto after = shares_in(history, word.focus);
  if (before.empty() || after.empty() || word.reference == word.focus || word.uses == word.other_uses) return;
  word.jsd = maths::jensen_shannon_distance(before, after);
  word.novelty = 0;
  for (std::size_t sense = 0; sense < before.size(); ++sense) {
    word.novelty = std::max(word.novelty, (after[sense] + novelty_smoothing) / (before[sense] + novelty_smoothing));
  }
}

void add_changes(Results& results, const History& history, std::size_t first_sense) {
  const auto row = [&](std::size_t sense) { return static_cast<std::uint32_t>(first_sense + sense); };
  for (const auto& change : find_changes(history.seen, history.fitted)) {
    const auto winner = history.senses[change.new_sense]->vector;
    for (std::size_t other = 0; other < history.senses.size() && !winner.empty(); ++other) {
      if (history.senses[other]->vector.empty()) continue;
      const double similarity = maths::dot(winner, history.senses[other]->vector);
      const double correlation = maths::pearson(history.fitted[change.new_sense], history.fitted[other]);
      if (other != change.new_sense && similarity >= least_similarity && correlation >= least_correlation) {
        results.cooperation.push_back(
            {static_cast<std::uint32_t>(results.changes.size()), row(other), similarity, correlation});
      }
    }
    results.changes.push_back(
        {history.epochs[change.epoch], row(change.old_sense), row(change.new_sense), change.margin});
  }
}

}  // namespace

std::vector<std::uint32_t> add_word(Results& results, WordSummary word, const std::vector<SenseCounts>& senses,
                                    const Periods& periods, const SampleSizes& sizes) {
  const auto history = fit(senses, results.epochs, sizes);
  const auto first_sense = results.senses.size();
  std::vector<std::uint32_t> rows(senses.size());
  for (std::size_t index = 0; index < history.senses.size(); ++index) {
    const auto* sense = history.senses[index];
    const auto row = static_cast<std::uint32_t>(results.senses.size());
    rows[static_cast<std::size_t>(sense - senses.data())] = row;
    results.senses.push_back({static_cast<std::uint32_t>(results.words.size()), sense->key, sense->pos, sense->gloss,
                              sense->label, sense->keys, sense->usage});
    for (std::size_t epoch = 0; epoch < history.epochs.size(); ++epoch) {
      results.shares.push_back({row, history.epochs[epoch], history.counts[index][epoch], history.shares[index][epoch],
                                history.fitted[index][epoch]});
    }
  }
  if (!history.epochs.empty()) {
    word.uses = history.uses;
    word.epochs = static_cast<std::uint32_t>(history.epochs.size());
    word.degree = static_cast<std::uint32_t>(history.degree);
    add_scores(word, history, periods);
    add_changes(results, history, first_sense);
  }
  results.words.push_back(std::move(word));
  return rows;
}

}  // namespace sensedrift::trends
