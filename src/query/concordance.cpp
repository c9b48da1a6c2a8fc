#include <algorithm>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/io/table_writer.hpp"
#include "sensedrift/query/print.hpp"
#include "sensedrift/trends/epochs.hpp"

namespace sensedrift::query {
namespace {

/// Any key of a group names it. Without a key, those that are counted apart are left out.
void keep_sense(std::vector<TaggedUse>& uses, const RunView& run, std::uint32_t word, const std::string& key) {
  if (key.empty() || is_apart(kind_named(key))) {
    std::erase_if(
        uses, [&](const TaggedUse& use) { return key.empty() ? use.sense == no_sense : use.kind != kind_named(key); });
    return;
  }
  const auto& senses = run.results().senses;
  std::vector<std::string> keys;
  for (const auto sense : run.senses_of(word)) {
    keys.push_back(senses[sense].key);
    if (!is_among(key, senses[sense].keys)) continue;
    std::erase_if(uses, [&](const TaggedUse& use) { return run.sense_of(word, use) != sense; });
    return;
  }
  throw InputError{fmt::format("no use has the sense \"{}\".", key),
                   fmt::format("The senses are {}.", some_of(keys, 60))};
}

void keep_epoch(std::vector<TaggedUse>& uses, const Results& results, const std::string& name) {
  const auto epochs = trends::epochs_named(results.epochs, name, "--epoch");
  std::erase_if(uses, [&](const TaggedUse& use) { return !is_within(results.epoch_of(use), epochs); });
}

}  // namespace

void print_uses(std::ostream& out, RunView& run, const std::string& word, const UseFilter& filter) {
  const auto row = run.find_word(word);
  if (!run.has_text()) {
    throw InputError{"this run has no sentences: it was made from counts, or its text/ folder is gone.",
                     "`sensedrift run` on the corpus makes them."};
  }
  auto uses = run.uses_of(row);
  keep_sense(uses, run, row, filter.sense);
  if (!filter.epoch.empty()) keep_epoch(uses, run.results(), filter.epoch);

  const auto shown = filter.limit == 0 ? uses.size() : std::min(filter.limit, uses.size());
  io::write_row(out, {"word", "year", "document", "offset", "length", "sense", "label", "similarity", "confidence",
                      "right_sense", "sentence"});
  for (std::size_t index = 0; index < shown; ++index) {
    const auto& use = uses[(2 * index + 1) * uses.size() / (2 * shown)];
    const auto citation = run.cite(use);
    const auto own = run.sense_of(row, use);
    const auto sense = own ? run.results().senses[*own] : SenseSummary{.key = std::string{name_of(use.kind)}};
    io::write_row(out, {run.results().words[row].word, citation.year, citation.document, citation.offset,
                        citation.length, sense.key, sense.label, use.similarity * thousandth,
                        use.confidence * thousandth, "", citation.marked(1000)});
  }
  if (shown < uses.size()) note(fmt::format("{} of {}; --limit 0 prints all.", shown, count_of(uses.size(), "use")));
}

}  // namespace sensedrift::query
