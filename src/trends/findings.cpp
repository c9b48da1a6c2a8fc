#include "sensedrift/trends/findings.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include "sensedrift/base/packing.hpp"
#include "sensedrift/maths/significance.hpp"
#include "sensedrift/trends/changes.hpp"
#include "sensedrift/trends/cooperation.hpp"
#include "sensedrift/trends/events.hpp"
#include "sensedrift/trends/scores.hpp"
#include "sensedrift/trends/shifts.hpp"

namespace sensedrift::trends {

/// What may become a finding.
struct Candidates {
  History history;
  std::vector<KindCount> kinds;
  std::vector<Reign> reigns;
  std::vector<std::vector<TestedShift>> shifts;
  std::vector<TestedPair> pairs;
  std::vector<TestedEvent> events;
  bool is_stable = false;
};

namespace {

/// Each kind of finding has its own false discovery rate. Under the paper's rule every p-value is 0 or 1.
struct Standards {
  maths::Discoveries changes, shifts, pairs, events;
};

/// Adds one word's rows to the results.
class Reporter {
 public:
  Reporter(Results& results, std::uint32_t word, const Candidates& found, const Standards& standards)
      : results_{results}, word_{results.words[word]}, found_{found}, history_{found.history}, standards_{standards} {}

  void add_shares() const {
    const auto& counts = history_.evidence.counts;
    const ArrayXd totals = counts.colwise().sum();
    for (Index sense = 0; sense < history_.senses(); ++sense) {
      for (Index at = 0; at < history_.length(); ++at) {
        results_.shares.push_back({row_of(sense), epoch_of(at), counts(sense, at), counts(sense, at) / totals[at],
                                   history_.evidence.shares(sense, at), history_.fitted(sense, at),
                                   history_.low(sense, at), history_.high(sense, at)});
      }
    }
    for (Index sense = 0; word_.has_senses() && sense < std::ssize(history_.forecasts); ++sense) {
      results_.forecasts.emplace_back(history_.forecasts[static_cast<std::size_t>(sense)]).sense = row_of(sense);
    }
  }

  void add_findings() {
    add_changes();
    if (history_.is_tested()) word_.detectable = detectable_size(history_, standards_.changes.next_level());
    add_shifts();
    add_events();
    add_pairs();
  }

 private:
  [[nodiscard]] std::uint32_t row_of(Index sense) const {
    return word_.first_sense + history_.evidence.senses.at(static_cast<std::size_t>(sense));
  }
  [[nodiscard]] std::uint32_t epoch_of(Index column) const {
    return history_.evidence.epochs.at(static_cast<std::size_t>(column));
  }
  [[nodiscard]] double q_of(const maths::Discoveries& standard, double p) const {
    return history_.is_tested() ? standard.q(p) : not_available;
  }

  void add_changes() {
    for (const Reign* before = nullptr; const auto& reign : found_.reigns) {
      if (!standards_.changes.accepts(reign.p)) continue;
      if (before != nullptr && before->sense != reign.sense) add_change(*before, reign);
      before = &reign;
    }
  }

  void add_change(const Reign& before, const Reign& after) {
    auto change = change_between(history_, before, after);
    // Below a half the tagger is more often wrong than right. Counts from another tagger have no confidence.
    const auto is_guessed = [](double confidence) { return confidence > 0 && confidence < 0.5; };
    if (history_.is_tested() && std::ranges::all_of(change.confidence, is_guessed)) return;
    change.q = q_of(standards_.changes, std::max(before.p, after.p));
    leaders_.insert(leaders_.end(), {change.old_sense, change.new_sense});
    for (auto* sense : {&change.old_sense, &change.new_sense}) *sense = row_of(*sense);
    for (auto* epoch : {&change.epoch, &change.interval.front(), &change.interval.back()}) *epoch = epoch_of(*epoch);
    results_.changes.push_back(change);
    word_.verdict = Verdict::changed;
  }

  void add_shifts() const {
    for (auto own : found_.shifts) {
      std::erase_if(own, [&](const TestedShift& tested) { return !standards_.shifts.accepts(tested.p); });
      std::ranges::sort(own, {}, [](const TestedShift& tested) { return tested.shift.epoch; });
      for (const auto& [shift, p] : own) {
        if (std::ranges::contains(leaders_, shift.sense)) continue;
        results_.shifts.push_back(
            {row_of(shift.sense), epoch_of(shift.epoch), shift.before, shift.after, standards_.shifts.q(p)});
      }
    }
  }

  void add_events() const {
    std::vector<Event> events;
    for (const auto& [event, p] : found_.events) {
      if (standards_.events.accepts(p)) events.emplace_back(event).q = standards_.events.q(p);
    }
    std::ranges::stable_sort(events, {}, &Event::epoch);
    for (auto& event : events) {
      for (auto& sense : event.senses) sense += sense == no_row ? 0 : word_.first_sense;
      results_.events.push_back(event);
    }
  }

  void add_pairs() const {
    std::vector<Pair> pairs;
    for (const auto& [pair, p] : found_.pairs) {
      if (standards_.pairs.accepts(p)) pairs.emplace_back(pair).q = q_of(standards_.pairs, p);
    }
    join_families(pairs, history_);
    for (auto& pair : pairs) {
      for (auto* sense : {&pair.sense, &pair.other_sense, &pair.family}) *sense = row_of(*sense);
      results_.pairs.push_back(pair);
    }
  }

  Results& results_;
  WordSummary& word_;
  const Candidates& found_;
  const History& history_;
  const Standards& standards_;
  std::vector<std::uint32_t> leaders_;
};

void rank_by_size(std::vector<Change>& changes) {
  std::vector<Change*> order(changes.size());
  std::ranges::iota(order, changes.data());
  std::ranges::stable_sort(order, std::greater{}, &Change::size);
  for (std::uint32_t rank = 0; auto* change : order) change->rank = ++rank;
}

}  // namespace

struct Findings::Word : Candidates {
  GenreWeights weights;
  std::array<VectorSums, 2> sums;
  std::mutex mutex;
};

Findings::Findings(Frame frame, const config::Settings& settings)
    : frame_{std::move(frame)}, method_{settings.method}, scores_by_apd_{!settings.sample_model.empty()} {
  // A part of the corpus may lack the epochs that the whole has.
  const bool needs_text = frame_.part.empty();
  if (!settings.reference.empty()) {
    reference_ = epochs_named(frame_.epochs, settings.reference, "--reference", needs_text);
  }
  if (!settings.focus.empty()) focus_ = epochs_named(frame_.epochs, settings.focus, "--focus", needs_text);
  results_.part = frame_.part;
  for (const auto& option : config::options()) {
    if (option.scope != config::Scope::results) continue;
    results_.settings.push_back(std::string{option.name} + "=" + settings.values[option.name]);
  }
  if (method_ == config::Method::robust) {
    results_.false_discovery_rate = static_cast<float>(settings.false_discovery_rate);
  }
  results_.least_confidence = static_cast<std::int32_t>(std::lround(settings.min_confidence / thousandth));
  results_.next_epoch = frame_.next.name;
  results_.epoch_of_document = frame_.epoch_of;
  results_.epochs = frame_.epochs;
}

Findings::Findings(Findings&&) noexcept = default;
Findings::~Findings() = default;

void Findings::set_words(const Tags& tags) {
  results_.tags = tags.made_from;
  results_.senses = tags.senses;
  for (const auto& word : tags.words) results_.words.push_back({word});
  words_ = std::vector<Word>(tags.words.size());
}

bool Findings::is_other(std::size_t word, std::uint32_t sense) const {
  return results_.tags != 0 && results_.senses[results_.words[word].first_sense + sense].key == other_sense;
}

WordSummary Findings::summarise(std::size_t word, const Candidates& found) const {
  WordSummary summary{static_cast<const TaggedWord&>(results_.words[word])};
  for (const auto& row : found.kinds) {
    if (row.kind == Pos::function) summary.function_uses += row.count;
    if (row.kind == Pos::name) summary.name_uses += row.count;
    if (row.kind == Pos::expression) summary.expression_uses += row.count;
  }
  for (Index row = 0; const auto sense : found.history.evidence.senses) {
    const double uses = found.history.evidence.counts.row(row++).sum();
    summary.uses += uses;
    if (is_other(word, sense)) summary.other_uses = uses;
  }
  summary.epochs = static_cast<std::uint32_t>(found.history.length());
  return summary;
}

Candidates Findings::fit(std::size_t word, Tally tally) const {
  Candidates found{.kinds = std::move(tally.kinds)};
  for (auto& row : found.kinds) row.word = static_cast<std::uint32_t>(word);
  if (method_ == config::Method::robust) found.events = find_partings(tally, frame_);
  const auto& history = found.history = fit_history(tally, frame_, method_);
  if (!summarise(word, found).has_trend()) return found;
  found.is_stable = is_stable(history);
  found.reigns = find_reigns(history);
  if (history.is_tested()) {
    found.shifts = find_shifts(history);
    std::ranges::copy(find_divisions(history, found.shifts, tally.vectors), std::back_inserter(found.events));
    std::ranges::copy_if(
        find_births_and_deaths(history, results_.tags == 0), std::back_inserter(found.events),
        [&](const TestedEvent& own) { return own.p == 1 || !is_other(word, own.event.senses.front()); });
  }
  found.pairs = find_pairs(history, tally.vectors, found.shifts);
  return found;
}

void Findings::add_fitted(std::size_t word, Candidates fitted) {
  auto& summary = results_.words[word] = summarise(word, fitted);
  if (fitted.is_stable) summary.verdict = Verdict::stable;
  if (summary.epochs > 0) words_[word].weights = add_scores(summary, fitted.history, {reference_, focus_});
  static_cast<Candidates&>(words_[word]) = std::move(fitted);
}

void Findings::add(std::size_t word, Tally tally) { add_fitted(word, fit(word, std::move(tally))); }

std::string Findings::fit_packed(std::size_t word, Tally tally) const { return pack(fit(word, std::move(tally))); }

void Findings::add_packed(std::size_t word, std::string_view fitted) { add_fitted(word, unpack<Candidates>(fitted)); }

std::vector<bool> Findings::scored_epochs() const {
  std::vector<bool> are_scored(frame_.epochs.size());
  for (std::size_t word = 0; word < words_.size(); ++word) {
    if (words_[word].weights.front().empty()) continue;
    for (const auto [first, last] : {results_.words[word].reference, results_.words[word].focus}) {
      std::fill(are_scored.begin() + first, are_scored.begin() + last + 1, true);
    }
  }
  return are_scored;
}

void Findings::add_vector(std::size_t word, std::uint32_t document, std::span<const std::int8_t> vector,
                          double weight) {
  auto& found = words_[word];
  const auto epoch = frame_.epoch_of[document];
  const std::size_t side = is_within(epoch, results_.words[word].focus) ? 1 : 0;
  const auto& weights = found.weights.at(side);
  if (weights.empty() || (side == 0 && !is_within(epoch, results_.words[word].reference))) return;
  const std::scoped_lock lock{found.mutex};
  found.sums.at(side).add(vector, weight * (weights.size() > 1 ? weights[frame_.genre_of[document]] : 1),
                          frame_.lot_of[document]);
}

Results Findings::conclude() && {
  std::array<std::vector<double>, 4> p_values;
  for (std::size_t word = 0; word < words_.size(); ++word) {
    const auto& found = words_[word];
    // Chance cannot change a word that has one sense, or is as far from a tie as a stable one. They raise no bar.
    if (results_.words[word].has_trend() && results_.words[word].verdict != Verdict::stable &&
        found.history.senses() > 1) {
      p_values[0].push_back(p_of_any_change(found.reigns));
    }
    for (const auto& own : found.shifts) p_values[1].push_back(own.front().p);
    std::ranges::transform(found.pairs, std::back_inserter(p_values[2]), &TestedPair::p);
    std::ranges::transform(found.events, std::back_inserter(p_values[3]), &TestedEvent::p);
  }
  const double rate = results_.false_discovery_rate;
  const Standards standards{{p_values[0], rate}, {p_values[1], rate}, {p_values[2], rate}, {p_values[3], rate}};
  std::vector<Distances> distances;
  distances.reserve(words_.size());
  for (std::uint32_t word = 0; word < words_.size(); ++word) {
    auto& found = words_[word];
    const auto& summary = results_.words[word];
    results_.kinds.append_range(found.kinds);
    Reporter reporter{results_, word, found, standards};
    if (summary.epochs > 0) reporter.add_shares();
    if (summary.has_trend()) reporter.add_findings();
    distances.push_back(distances_between(found.sums[0], found.sums[1]));
    found.history = {};
  }
  words_.clear();
  rank_by_size(results_.changes);
  add_distances(results_, distances);
  if (scores_by_apd_) {
    for (auto& word : results_.words) word.score = word.apd;
  }
  return std::move(results_);
}

}  // namespace sensedrift::trends
