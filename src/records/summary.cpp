#include "sensedrift/records/summary.hpp"

#include <set>

namespace sensedrift {

std::vector<Pair> allies_in(const Results& results, const Change& change) {
  const auto word_of = [&](const Pair& pair) { return results.senses[pair.sense].word; };
  std::vector<Pair> allies;
  for (auto pair : std::ranges::equal_range(results.pairs, results.senses[change.new_sense].word, {}, word_of)) {
    if (pair.other_sense == change.new_sense) std::swap(pair.sense, pair.other_sense);
    if (pair.sense == change.new_sense) allies.push_back(pair);
  }
  return allies;
}

Summary::Summary(const Results& results) : by_epoch(results.epochs.size()) {
  for (const auto& word : results.words) {
    if (!word.has_trend()) continue;
    ++fitted;
    ++verdicts.at(static_cast<std::size_t>(word.verdict));
  }
  for (const auto& change : results.changes) {
    const std::size_t kind = results.is_grammatical(change) ? 1 : 0;
    grammatical += kind;
    ++by_epoch[change.epoch].at(kind);
    if (!allies_in(results, change).empty()) ++cooperative;
  }
  for (const auto& shift : results.shifts) ++shifts.at(static_cast<std::size_t>(shift.direction()));
  std::set<std::uint32_t> counted;
  for (const auto& pair : results.pairs) {
    if (counted.insert(pair.family).second) ++families.at(static_cast<std::size_t>(pair.direction));
  }
}

}  // namespace sensedrift
