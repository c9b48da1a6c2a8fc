#include <algorithm>
#include <ranges>
#include <set>
#include <sstream>

#include <fmt/ostream.h>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/query/history.hpp"
#include "sensedrift/query/print.hpp"
#include "sensedrift/records/summary.hpp"

namespace sensedrift::query {
namespace {

std::string shortened(const std::string& text, std::size_t most) {
  const auto start = unicode::start_of(text, most + 1);
  return text.size() <= most ? text : std::string{start.substr(0, start.rfind(' '))} + " ...";
}

std::string q_as_text(double q) { return q < 1e-4 ? ", q < 0.0001" : fmt::format(", q = {:.2g}", q); }

/// Keeps the first finding of each of the first words.
template <class Finding>
void keep_one_a_word(std::vector<Finding>& all, std::uint32_t Finding::* sense, const Results& results,
                     std::size_t most) {
  std::set<std::uint32_t> words;
  std::erase_if(all, [&](const Finding& own) {
    return words.size() == most || !words.insert(results.senses[own.*sense].word).second;
  });
}

std::vector<Change> largest_changes(const Results& results, std::size_t most) {
  auto changes = results.changes;
  std::ranges::sort(changes, {}, &Change::rank);
  keep_one_a_word(changes, &Change::old_sense, results, most);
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
  fmt::print(out, "shifts.tsv has {} of senses that rise or fall.\n", count_of(results.shifts.size(), "more finding"));
}

/// Of words that have no change.
std::vector<Shift> largest_shifts(const Results& results, std::size_t most) {
  auto shifts = results.shifts;
  std::erase_if(shifts, [&](const Shift& own) {
    return results.words[results.senses[own.sense].word].verdict == Verdict::changed;
  });
  std::ranges::stable_sort(shifts, std::greater{}, [](const Shift& own) { return std::abs(own.after - own.before); });
  keep_one_a_word(shifts, &Shift::sense, results, most);
  return shifts;
}

void print_sense(std::ostream& out, RunView& run, std::span<const TaggedUse> uses, const char* label, std::uint32_t row,
                 EpochRange epochs) {
  const auto& sense = run.results().senses[row];
  fmt::print(out, "  {:<4} {}\n", label,
             sense.gloss.empty() ? sense.key : shortened(sense.gloss.substr(0, sense.gloss.find(" | ")), 95));
  print_typical_use(out, run, uses, row, epochs);
}

}  // namespace

std::string describe(const Results& results, const Change& change) {
  const auto [earliest, latest] = change.interval;
  const auto interval =
      earliest == latest ? "" : fmt::format("{} to {}; ", results.epochs[earliest].name, results.epochs[latest].name);
  const auto q = results.is_tested() ? q_as_text(change.q) : "";
  return fmt::format("{} ({}{}, size {:.2f}{})", results.epochs[change.epoch].name, interval, results.kind_of(change),
                     change.size, q);
}

std::string summary_of(const Results& results) {
  std::ostringstream out;
  print_summary(out, results);
  return std::move(out).str();
}

void print_typical_use(std::ostream& out, RunView& run, std::span<const TaggedUse> uses, std::uint32_t sense,
                       EpochRange epochs) {
  auto fitting = uses | std::views::filter([&](const TaggedUse& use) {
                   return run.sense_of(run.results().senses[sense].word, use) == sense &&
                          is_within(run.results().epoch_of(use), epochs);
                 });
  if (fitting.empty()) return;
  const auto citation = run.cite(std::ranges::max(fitting, {}, &TaggedUse::similarity));
  fmt::print(out, "       {}: {}\n", citation.year, citation.marked(42));
}

void print_findings(std::ostream& out, RunView& run, std::size_t most) {
  const auto& results = run.results();
  if (results.has_only_other()) {
    fmt::print(out, "No target has senses in an inventory. scores.tsv says how far the uses of {} have moved.\n",
               count_of(results.words.size(), "word"));
    return;
  }
  out << summary_of(results);
  const auto before = [](std::uint32_t epoch) { return EpochRange{0, epoch - 1}; };
  const auto from = [](std::uint32_t epoch) { return EpochRange{epoch, no_epoch - 1}; };
  const auto word_of = [&](std::uint32_t sense) { return results.words[results.senses[sense].word].word; };
  const auto uses_of = [&](std::uint32_t sense) {
    return run.has_text() ? run.uses_of(results.senses[sense].word) : std::vector<TaggedUse>{};
  };
  const auto changes = largest_changes(results, most);
  for (const auto& change : changes) {
    fmt::print(out, "\n{}, {}\n", word_of(change.old_sense), describe(results, change));
    const auto uses = uses_of(change.old_sense);
    print_sense(out, run, uses, "from", change.old_sense, before(change.epoch));
    print_sense(out, run, uses, "to", change.new_sense, from(change.epoch));
  }
  for (const auto& shift : largest_shifts(results, most - changes.size())) {
    const bool rises = shift.direction() == Direction::rising;
    fmt::print(out, "\n{}, {} (a sense goes from {} to {}{})\n", word_of(shift.sense), results.epochs[shift.epoch].name,
               percent(shift.before), percent(shift.after), q_as_text(shift.q));
    print_sense(out, run, uses_of(shift.sense), rises ? "up" : "down", shift.sense,
                rises ? from(shift.epoch) : before(shift.epoch));
  }
}

}  // namespace sensedrift::query
