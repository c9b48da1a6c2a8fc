#include "sensedrift/trends/shifts.hpp"

#include <algorithm>
#include <cmath>

#include "sensedrift/maths/significance.hpp"

namespace sensedrift::trends {
namespace {

TestedShift test_split(const History& history, Index sense, Stretch epochs, double sign) {
  const auto split = clearest_split(history.evidence, sense, epochs, sign);
  if (split.deviance <= 0) return {};
  const auto before = pool(history.evidence, {epochs.begin, split.epoch});
  const auto after = pool(history.evidence, {split.epoch, epochs.end});
  const Shift shift{static_cast<std::uint32_t>(sense), static_cast<std::uint32_t>(split.epoch), before.shares[sense],
                    after.shares[sense]};
  return {shift, p_of_step(history, sense, history.scatter_of(sense), before, after, 2)};
}

}  // namespace

double p_of_step(const History& history, Index sense, const Scatter& scatter, const Pooled& first, const Pooled& second,
                 double searches) {
  if (first.is_one_document || second.is_one_document) return 1;
  const double z = step_score(first, second, sense);
  return std::min(searches * maths::tries::of_splits(z, history.evidence.epochs.size()) * scatter.tail(z), 1.0);
}

std::vector<std::vector<TestedShift>> find_shifts(const History& history) {
  std::vector<std::vector<TestedShift>> shifts;
  for (Index sense = 0; sense < history.senses() && history.senses() > 1; ++sense) {
    const auto first = test_split(history, sense, {0, history.length()}, 0);
    auto& own = shifts.emplace_back(1, first);
    if (first.p == 1) continue;
    const double back = first.shift.before - first.shift.after;
    own.push_back(std::ranges::min(test_split(history, sense, {0, first.shift.epoch}, back),
                                   test_split(history, sense, {first.shift.epoch, history.length()}, back), {},
                                   &TestedShift::p));
    own.back().p = std::max(own.back().p, first.p);
  }
  return shifts;
}

}  // namespace sensedrift::trends
