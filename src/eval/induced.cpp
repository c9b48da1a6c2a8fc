#include "sensedrift/eval/induced.hpp"

#include <algorithm>

#include <fmt/ostream.h>

#include "sensedrift/eval/change.hpp"
#include "sensedrift/eval/clusters.hpp"
#include "sensedrift/eval/dwug.hpp"
#include "sensedrift/io/table_reader.hpp"
#include "sensedrift/query/history.hpp"

namespace sensedrift::eval {
namespace {

/// Each use's sense, by the number of its document.
std::map<std::size_t, std::uint16_t> senses_by_document(query::RunView& run, std::uint32_t word) {
  std::map<std::size_t, std::uint16_t> senses;
  for (const auto& use : run.uses_of(word)) {
    if (use.sense == no_sense) continue;  // the word may stand in a sentence a second time
    const auto name = run.cite(use).document;
    senses[parse_number<std::size_t>(name.substr(name.rfind('-') + 1)).value_or(0)] = use.sense;
  }
  return senses;
}

void score_agreement(std::ostream& out, const std::filesystem::path& folder, query::RunView& run) {
  Labellings all;
  for (std::size_t document = 0; const auto& [name, uses] : read_dwug_periods(folder).words) {
    const auto clusters = read_dwug_clusters(folder, name);
    const auto senses = senses_by_document(run, run.find_word(DwugName{name}.lemma));
    for (const auto& use : uses) {
      const auto sense = senses.find(++document);
      if (!clusters.contains(use.identifier)) continue;
      all[name].emplace_back(clusters.at(use.identifier), sense == senses.end() ? "" : std::to_string(sense->second));
    }
  }
  print_agreement(out, all);
}

struct Hits {
  double both = 0;
  double ours = 0;
  double theirs = 0;

  void add(bool is_found, bool is_true) {
    both += is_found && is_true ? 1 : 0;
    ours += is_found ? 1 : 0;
    theirs += is_true ? 1 : 0;
  }
};

/// DWUG's own rule: a sense has at most `rare` uses in one period, and at least `common` in the other.
bool has_sense_in_one(const query::RunView& run, std::uint32_t word, bool in_later, double rare, double common) {
  const query::WordHistory history{run.results(), word};
  return std::ranges::any_of(history.senses, [&](std::uint32_t sense) {
    const auto shares = history.shares_of(sense);
    return (in_later ? shares.front() : shares.back()).count <= rare &&
           (in_later ? shares.back() : shares.front()).count >= common;
  });
}

void score_gains(std::ostream& out, const std::filesystem::path& folder, const query::RunView& run) {
  const auto& results = run.results();
  const auto periods = read_dwug_periods(folder);
  std::map<std::string, Hits> scores;
  const auto add = [&](const io::Cells& cells, const io::TextReader& /*row*/) {
    const auto word = run.word_named(DwugName{cells[0]}.lemma);
    if (!word || (!cells[7].empty() && cells[7] != periods.first + "_" + periods.last)) return;
    const auto number = [&](std::size_t cell) { return parse_number<double>(cells[cell]).value_or(0); };
    for (const bool is_gain : {true, false}) {
      const std::string name = is_gain ? "gain" : "loss";
      const bool is_true = number(is_gain ? 1 : 2) > 0;
      const bool has_event = std::ranges::any_of(results.events, [&](const Event& event) {
        return results.senses[event.senses[0]].word == *word &&
               event.kind == (is_gain ? EventKind::birth : EventKind::death);
      });
      scores[name + "_by_events"].add(has_event, is_true);
      scores[name + "_by_counts"].add(
          has_sense_in_one(run, *word, is_gain, number(is_gain ? 3 : 5), number(is_gain ? 6 : 4)), is_true);
      scores[name + "_for_every_word"].add(true, is_true);
    }
  };
  io::read_table(ratings_in(folder),
                 {"lemma", "changebinarygain", "changebinaryloss", "k1", "n1", "k2", "n2", "grouping"}, add, 7);
  for (const auto& [name, hits] : scores) {
    fmt::print(out, "precision_{0}\t{1:.3f}\nf1_{0}\t{2:.3f}\n", name, hits.both / hits.ours,
               2 * hits.both / (hits.ours + hits.theirs));
  }
}

}  // namespace

void score_induced(std::ostream& out, const std::filesystem::path& folder, query::RunView& run) {
  score_agreement(out, folder, run);
  score_gains(out, folder, run);
}

}  // namespace sensedrift::eval
