#include "sensedrift/pipeline/tally.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "sensedrift/senses/decide.hpp"

namespace sensedrift::pipeline {
namespace {

struct Verdict {
  senses::Decision decision;
  Pos pos = Pos::unknown;
  std::uint32_t epoch = 0;
};

/// What the user said of a use stands, whatever the tagger thinks.
void apply_corrections(const Merge& merge, const std::string& word, std::span<const Use> uses,
                       std::vector<Verdict>& verdicts) {
  std::map<std::pair<std::string_view, std::uint64_t>, std::string_view> right;
  for (const auto& fix : merge.plan.corrections) {
    if (fix.word == word) right[{fix.document, fix.offset}] = fix.sense;
  }
  const auto senses = merge.table.senses_of(word);
  for (std::size_t index = 0; index < uses.size() && !right.empty(); ++index) {
    const auto& use = uses[index];
    const auto found = right.find({merge.catalog.documents[merge.document_of(use.shard, use)].name, use.offset});
    if (found == right.end()) continue;
    auto& [decision, pos, epoch] = verdicts[index];
    const auto sense = std::ranges::find(senses, found->second, &Sense::key);
    decision.sense = sense == senses.end() ? no_sense : static_cast<std::uint16_t>(sense - senses.begin());
    decision.confidence = 1;
    pos = kind_named(found->second);
  }
}

std::vector<Verdict> reach_verdicts(const Merge& merge, const std::string& word, std::span<const Use> uses,
                                    std::span<const std::uint32_t> groups) {
  std::vector<std::int32_t> years(uses.size());
  std::ranges::transform(uses, years.begin(), [&](const Use& use) { return merge.plan.shards[use.shard].year; });
  const auto decisions =
      senses::decide({uses, years, merge.table.senses_of(word), groups, merge.table.is_robust()}, merge.threads);
  std::vector<Verdict> verdicts;
  verdicts.reserve(uses.size());
  for (const auto& use : uses) {
    verdicts.push_back({decisions[verdicts.size()], use.pos, merge.epoch_of(use.shard, use)});
  }
  apply_corrections(merge, word, uses, verdicts);
  return verdicts;
}

/// A row for each sense and one for `other`. A group is described in its first sense's row, after its most used sense.
std::vector<trends::SenseCounts> describe_groups(const Merge& merge, std::span<const Sense> senses,
                                                 std::span<const std::uint32_t> groups,
                                                 const std::vector<Verdict>& verdicts) {
  std::vector<std::size_t> uses(senses.size());
  for (const auto& verdict : verdicts) {
    if (verdict.decision.sense != no_sense) ++uses[verdict.decision.sense];
  }
  std::vector<std::size_t> order(senses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t sense) { return uses[sense]; });
  std::vector<trends::SenseCounts> rows(senses.size());
  for (const auto index : order) {
    const auto& sense = senses[index];
    auto& row = rows[groups[index]];
    if (row.key.empty()) {
      row = {sense.key, is_content(sense.pos) ? std::string{name_of(sense.pos)} : "", sense.gloss,
             merge.table.vector_of(sense)};
      std::tie(row.label, row.keys, row.usage) = std::tie(merge.grouping.label_of(sense), sense.key, sense.usage);
    } else {
      row.gloss += " | " + sense.gloss;
      row.keys += " " + sense.key;
    }
  }
  rows.push_back({std::string{other_sense}});
  rows.back().keys = other_sense;
  return rows;
}

void add_kinds(Results& results, WordSummary& word, const std::map<std::pair<Pos, std::uint32_t>, double>& apart,
               const std::map<std::uint32_t, double>& totals) {
  for (const auto& [place, count] : apart) {
    const auto [kind, epoch] = place;
    results.kinds.push_back(
        {static_cast<std::uint32_t>(results.words.size()), kind, epoch, count, count / totals.at(epoch)});
    if (kind == Pos::function) word.function_uses += count;
    if (kind == Pos::name) word.name_uses += count;
    if (kind == Pos::expression) word.expression_uses += count;
  }
}

}  // namespace

std::vector<TaggedUse> tally(const Merge& merge, std::size_t target, std::span<const Use> uses, Results& results) {
  WordSummary word{merge.plan.targets[target]};
  const auto senses = merge.table.senses_of(word.word);
  const auto groups = merge.grouping.groups_of(senses);
  const auto verdicts = reach_verdicts(merge, word.word, uses, groups);
  auto counts = describe_groups(merge, senses, groups, verdicts);
  std::map<std::pair<Pos, std::uint32_t>, double> apart;
  std::map<std::uint32_t, double> totals;
  trends::SampleSizes sizes;
  std::vector<TaggedUse> tagged;
  for (std::size_t index = 0; index < uses.size(); ++index) {
    const auto& use = uses[index];
    const auto& [decision, pos, epoch] = verdicts[index];
    if (epoch == trends::no_epoch) continue;
    totals[epoch] += use.weight;
    // The paper has no `other`: it leaves out a use in a part of speech that has no example.
    const bool is_left_out = decision.sense == no_sense && !senses.empty() && !merge.table.is_robust();
    auto& row = tagged.emplace_back(TaggedUse{no_row, epoch, use.shard, use.word, decision.similarity,
                                              decision.confidence, use.words, is_apart(pos) ? pos : Pos::unknown});
    if (is_apart(pos) || is_left_out) {
      apart[{row.kind, epoch}] += use.weight;
      continue;
    }
    if (decision.sense == no_sense) word.other_uses += use.weight;
    row.sense = decision.sense == no_sense ? static_cast<std::uint32_t>(senses.size()) : groups[decision.sense];
    counts[row.sense].by_epoch[epoch] += use.weight;
    ++sizes[epoch];
  }
  add_kinds(results, word, apart, totals);
  if (!results.words.empty()) word.first_use = results.words.back().first_use + results.words.back().use_count;
  word.use_count = tagged.size();
  const auto rows = trends::add_word(results, std::move(word), counts, merge.periods, sizes);
  for (auto& use : tagged) {
    if (use.sense != no_row) use.sense = rows[use.sense];
  }
  return tagged;
}

}  // namespace sensedrift::pipeline
