#include "sensedrift/trends/events.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "sensedrift/maths/statistics.hpp"
#include "sensedrift/trends/shifts.hpp"

namespace sensedrift::trends {
namespace {

/// One end of a sense's life.
struct Edge {
  Index split = 0;  ///< Where its share differs most clearly; 0 if nowhere.
  TestedEvent tested;
};

std::uint32_t epoch_of(const Evidence& evidence, Index column) {
  return evidence.epochs.at(static_cast<std::size_t>(column));
}

/// All but its kind and its senses. It may have happened in epochs that lack the word.
Event event_at(const Evidence& evidence, Index sense, Stretch before, Stretch after) {
  const auto seen = [&](Stretch epochs) { return evidence.seen.middleCols(epochs.begin, epochs.size()).sum(); };
  return {.epoch = epoch_of(evidence, after.begin),
          .interval{epoch_of(evidence, after.begin - 1) + 1, epoch_of(evidence, after.begin)},
          .shares{pool(evidence, before).shares[sense], pool(evidence, after).shares[sense]},
          .uses{seen(before), seen(after)}};
}

class Life {
 public:
  Life(const History& history, Index sense, bool are_exact)
      : history_{history}, evidence_{history.evidence}, sense_{sense}, are_exact_{are_exact} {}

  /// A sense that is born and dies is best seen with the other end cut off.
  [[nodiscard]] std::array<TestedEvent, 2> ends() const {
    const auto length = history_.length();
    auto birth = edge({0, length}, true);
    auto death = edge({0, length}, false);
    const auto better = [](const Edge& old, const Edge& next) {
      return next.split > 0 && next.tested.p <= old.tested.p ? next : old;
    };
    for (int round = 0; round < 2; ++round) {
      if (birth.split > 0) death = better(death, edge({birth.split, length}, false));
      if (death.split > 0) birth = better(birth, edge({0, death.split}, true));
    }
    return {birth.tested, death.tested};
  }

 private:
  [[nodiscard]] double share_in(Stretch epochs) const { return pool(evidence_, epochs).shares[sense_]; }

  [[nodiscard]] Edge edge(Stretch epochs, bool is_birth) const {
    if (epochs.size() < 2) return {};
    const auto split = clearest_split(evidence_, sense_, epochs, is_birth ? 1 : -1);
    if (split.deviance <= 0) return {};
    const auto absent = [&](Index at) { return is_birth ? Stretch{epochs.begin, at} : Stretch{at, epochs.end}; };
    const auto alive = [&](Index at) { return is_birth ? Stretch{at, epochs.end} : Stretch{epochs.begin, at}; };
    const double level = share_in(alive(split.epoch));
    const double trace = are_exact_ ? std::min(0.01, level / 20) : std::min(0.05, level / 6);
    // A sense that grows slowly is born where it first shows.
    auto date = split.epoch;
    while (absent(date).size() > 1 && evidence_.shares(sense_, is_birth ? date - 1 : date) > trace) {
      date += is_birth ? -1 : 1;
    }
    if (share_in(absent(date)) > trace) return {split.epoch};

    const auto without = pool(evidence_, absent(date));
    constexpr double searches = 4;
    constexpr double most_doubt_of_absence = 0.025;
    const auto with = pool(evidence_, alive(date));
    // Over all epochs, the two steps of a short life would themselves pass for scatter.
    const auto scatter = scatter_within(evidence_, sense_, alive(date));
    if (scatter.tail(score_against_rarity(without, with)) > most_doubt_of_absence) return {split.epoch};
    double p = p_of_step(history_, sense_, scatter, without, with, searches);
    if (share_in(absent(split.epoch)) > trace) {
      // It was there before its rise, so it must be shown that it was not always as rare as that.
      const auto ramp = pool(evidence_, {std::min(date, split.epoch), std::max(date, split.epoch)});
      p = std::max(p, scatter.tail(step_score(without, ramp, sense_)));
    }
    auto event = event_at(evidence_, sense_, {epochs.begin, date}, {date, epochs.end});
    event.kind = is_birth ? EventKind::birth : EventKind::death;
    event.senses.front() = evidence_.senses.at(static_cast<std::size_t>(sense_));
    widen(event, absent(date));
    return {split.epoch, {event, p}};
  }

  /// Against the claim that the sense had half its share there, and went unseen by chance.
  [[nodiscard]] double score_against_rarity(const Pooled& without, const Pooled& with) const {
    const double share = with.shares[sense_];
    const double variance =
        share / 2 * (1 - share / 2) * without.variance() + share * (1 - share) / 4 * with.variance();
    return (share / 2 - without.shares[sense_]) / std::sqrt(variance);
  }

  /// Over the epochs beside it that are too thin to have shown the sense.
  void widen(Event& event, Stretch absent) const {
    constexpr double surely_seen = 3;  // so many expected uses are all missed one time in twenty
    const bool is_birth = event.kind == EventKind::birth;
    double expected = 0;
    for (Index step = 0; step + 1 < absent.size(); ++step) {
      const auto column = is_birth ? absent.end - 1 - step : absent.begin + step;
      expected += evidence_.worth[column] * std::ranges::max(event.shares);
      if (expected >= surely_seen) return;
      if (is_birth) event.interval.front() = epoch_of(evidence_, column - 1) + 1;
      if (!is_birth) event.interval.back() = epoch_of(evidence_, column + 1);
    }
  }

  const History& history_;
  const Evidence& evidence_;
  Index sense_;
  bool are_exact_;
};

constexpr double least_share_of_a_part = 0.15;
constexpr std::uint32_t between = 2;

/// The uses of two senses as three: clearly the first, clearly the second, and `between`.
Tally three_ways(const Tally& tally, std::uint32_t first, std::uint32_t second) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, Count> counts;
  const auto add = [&](const Count& count, std::uint32_t way, double sign) {
    auto& sum = counts.try_emplace({count.document, way}, count.document, way).first->second;
    sum.uses += sign * count.uses;
    sum.seen += sign * count.seen;
  };
  for (const auto& count : tally.counts) {
    if (count.sense == first || count.sense == second) add(count, count.sense == first ? 0 : 1, 1);
  }
  for (const auto& [count, rival] : tally.doubts) {
    if (std::minmax(count.sense, rival) != std::minmax(first, second)) continue;
    add(count, count.sense == first ? 0 : 1, -1);
    add(count, between, 1);
  }
  Tally ways;
  for (const auto& [place, count] : counts) {
    if (count.seen > 0) ways.counts.push_back(count);
  }
  return ways;
}

TestedEvent test_parting(Tally ways, const Frame& frame) {
  constexpr double least_between = 1.0 / 3;
  const auto history = fit_history(ways, frame, config::Method::robust);
  if (history.senses() <= between || history.length() < 2) return {};
  const auto split = clearest_split(history.evidence, between, {0, history.length()}, 0);
  if (split.deviance <= 0) return {};
  const Stretch early{0, split.epoch}, late{split.epoch, history.length()};
  const auto before = pool(history.evidence, early);
  const auto after = pool(history.evidence, late);
  const bool is_split = before.shares[between] > after.shares[between];
  const auto& joined = is_split ? before.shares : after.shares;
  const auto& apart = is_split ? after.shares : before.shares;
  // Where one of the two is all but absent, the other has merely lost or gained a rival.
  if (joined[between] < least_between || 2 * apart[between] > joined[between] ||
      apart.head(2).minCoeff() < least_share_of_a_part) {
    return {};
  }
  auto event = event_at(history.evidence, between, early, late);
  event.kind = is_split ? EventKind::split : EventKind::merge;
  return {event, p_of_step(history, between, history.scatter_of(between), before, after, 2)};
}

bool lies_between(std::uint32_t whole, std::uint32_t first, std::uint32_t second,
                  std::span<const std::span<const float>> vectors) {
  if (vectors[whole].empty() || vectors[first].empty() || vectors[second].empty()) return false;
  return std::min(maths::dot(vectors[whole], vectors[first]), maths::dot(vectors[whole], vectors[second])) >
         maths::dot(vectors[first], vectors[second]);
}

/// With the surest two parts among `shifts`, which has the surest first. All three shifts must be real.
TestedEvent divide(const History& history, const TestedShift& whole, std::vector<TestedShift> shifts,
                   std::span<const std::span<const float>> vectors) {
  const auto rises = [](const TestedShift& own) { return own.shift.after > own.shift.before; };
  const auto sense_of = [&](const TestedShift& own) { return history.evidence.senses.at(own.shift.sense); };
  const auto date = whole.shift.epoch;
  std::erase_if(shifts, [&](const TestedShift& part) {
    return rises(part) == rises(whole) || sense_of(part) == sense_of(whole) || part.shift.epoch + 1 < date ||
           part.shift.epoch > date + 1;
  });
  for (auto second = shifts.begin(); second != shifts.end(); ++second) {
    for (auto first = shifts.begin(); first != second; ++first) {
      if (!lies_between(sense_of(whole), sense_of(*first), sense_of(*second), vectors)) continue;
      auto event = event_at(history.evidence, whole.shift.sense, {0, date}, {date, history.length()});
      event.kind = rises(whole) ? EventKind::merge : EventKind::split;
      event.senses = {sense_of(*first), sense_of(*second), sense_of(whole)};
      return {event, std::max(whole.p, second->p)};
    }
  }
  return {};
}

}  // namespace

std::vector<TestedEvent> find_births_and_deaths(const History& history, bool are_exact) {
  std::vector<TestedEvent> events;
  for (Index sense = 0; sense < history.senses() && history.senses() > 1; ++sense) {
    std::ranges::copy(Life{history, sense, are_exact}.ends(), std::back_inserter(events));
  }
  return events;
}

std::vector<TestedEvent> find_partings(const Tally& tally, const Frame& frame) {
  if (tally.doubts.empty()) return {};
  std::map<std::uint32_t, double> uses;
  double all = 0;
  for (const auto& count : tally.counts) {
    uses[count.sense] += count.uses;
    all += count.uses;
  }
  std::erase_if(uses, [&](const auto& sense) { return sense.second < least_share_of_a_part * all; });
  std::vector<TestedEvent> events;
  for (auto first = uses.begin(); first != uses.end(); ++first) {
    for (auto second = std::next(first); second != uses.end(); ++second) {
      events.push_back(test_parting(three_ways(tally, first->first, second->first), frame));
      events.back().event.senses = {first->first, second->first, no_row};
    }
  }
  return events;
}

std::vector<TestedEvent> find_divisions(const History& history, std::span<const std::vector<TestedShift>> shifts,
                                        std::span<const std::span<const float>> vectors) {
  if (vectors.empty() || shifts.size() < 3) return {};
  std::vector<TestedShift> steep;
  std::ranges::copy_if(shifts | std::views::join, std::back_inserter(steep), [](const TestedShift& own) {
    return own.p < 1 && std::max(own.shift.before, own.shift.after) >= 2 * std::min(own.shift.before, own.shift.after);
  });
  std::ranges::stable_sort(steep, {}, &TestedShift::p);

  std::vector<TestedEvent> events(shifts.size());
  for (const auto& whole : steep) {
    if (const auto found = divide(history, whole, steep, vectors); found.p < events[whole.shift.sense].p) {
      events[whole.shift.sense] = found;
    }
  }
  return events;
}

}  // namespace sensedrift::trends
