#include <algorithm>
#include <set>
#include <sstream>

#include <fmt/ostream.h>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/query/print.hpp"
#include "sensedrift/records/summary.hpp"

namespace sensedrift::query {
namespace {

std::string shortened(const std::string& text, std::size_t most) {
  return text.size() <= most ? text : text.substr(0, text.rfind(' ', most)) + " ...";
}

/// One for each word.
std::vector<Change> largest_changes(const Results& results, std::size_t most) {
  auto changes = results.changes;
  std::ranges::sort(changes, {}, &Change::rank);
  std::set<std::uint32_t> words;
  std::erase_if(changes, [&](const Change& change) {
    return words.size() == most || !words.insert(results.senses[change.old_sense].word).second;
  });
  return changes;
}

void print_summary(std::ostream& out, const Results& results) {
  const Summary summary{results};
  if (!results.is_tested()) {
    fmt::print(out, "By the paper's rule, which tests nothing, the dominant sense changes for {} of {}.\n",
               with_commas(summary.words(Verdict::changed)), count_of(summary.fitted, "word"));
    return;
  }
  fmt::print(
      out, "Of {}, {} changed the dominant sense, {} kept it, and {} cannot be decided (false discovery rate {:g}%).\n",
      count_of(summary.fitted, "word"), with_commas(summary.words(Verdict::changed)),
      with_commas(summary.words(Verdict::stable)), with_commas(summary.words(Verdict::undecidable)),
      100 * results.false_discovery_rate);
  if (!results.events.empty()) {
    fmt::print(out, "events.tsv has {}: births, deaths, splits or merges of senses.\n",
               count_of(results.events.size(), "event"));
  }
  if (results.shifts.empty()) return;
  fmt::print(out, "shifts.tsv has {} of senses that rise or fall without taking the lead.\n",
             count_of(results.shifts.size(), "more finding"));
}

/// With the use that is most like the sense, from before the change or from after it.
void print_side(std::ostream& out, RunView& run, std::vector<TaggedUse> uses, const Change& change, bool after) {
  const auto row = after ? change.new_sense : change.old_sense;
  const auto& sense = run.results().senses[row];
  fmt::print(out, "  {} {}\n", after ? "to  " : "from",
             sense.gloss.empty() ? sense.key : shortened(sense.gloss.substr(0, sense.gloss.find(" | ")), 95));
  std::erase_if(uses, [&](const TaggedUse& use) {
    return run.sense_of(sense.word, use) != row || (run.results().epoch_of(use) >= change.epoch) != after;
  });
  if (uses.empty()) return;
  const auto citation = run.cite(*std::ranges::max_element(uses, {}, &TaggedUse::similarity));
  fmt::print(out, "       {}: {}\n", citation.year, citation.marked(42));
}

}  // namespace

std::string describe(const Results& results, const Change& change) {
  const auto [earliest, latest] = change.interval;
  const auto interval =
      earliest == latest ? "" : fmt::format("{} to {}; ", results.epochs[earliest].name, results.epochs[latest].name);
  const auto q = !results.is_tested() ? "" : change.q < 1e-4 ? ", q < 0.0001" : fmt::format(", q = {:.2g}", change.q);
  return fmt::format("{} ({}{}, size {:.2f}{})", results.epochs[change.epoch].name, interval, results.kind_of(change),
                     change.size, q);
}

std::string summary_of(const Results& results) {
  std::ostringstream out;
  print_summary(out, results);
  return std::move(out).str();
}

void print_findings(std::ostream& out, RunView& run, std::size_t most) {
  const auto& results = run.results();
  if (!results.senses.empty() &&
      std::ranges::all_of(results.senses, [](const auto& sense) { return sense.key == other_sense; })) {
    fmt::print(out, "No target has senses in an inventory. scores.tsv says how far the uses of {} have moved.\n",
               count_of(results.words.size(), "word"));
    return;
  }
  out << summary_of(results);
  for (const auto& change : largest_changes(results, most)) {
    const auto word = results.senses[change.old_sense].word;
    fmt::print(out, "\n{}, {}\n", results.words[word].word, describe(results, change));
    const auto uses = run.has_text() ? run.uses_of(word) : std::vector<TaggedUse>{};
    print_side(out, run, uses, change, false);
    print_side(out, run, uses, change, true);
  }
}

}  // namespace sensedrift::query
