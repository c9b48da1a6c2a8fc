#include <algorithm>
#include <cmath>

#include <fmt/ostream.h>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/query/print.hpp"
#include "sensedrift/records/induction.hpp"

namespace sensedrift::query {
namespace {

constexpr std::size_t most_columns = 8;

double uses_of(const RunView& run, std::uint32_t sense) {
  double uses = 0;
  for (const auto& share : run.shares_of(sense)) uses += share.count;
  return uses;
}

std::string percent(double share, double low, double high) {
  return fmt::format("{:.0f}%{}", 100 * share,
                     std::isnan(low) ? "" : fmt::format(" ({:.0f}-{:.0f})", 100 * low, 100 * high));
}

/// The senses are numbered from the most used.
class Printer {
 public:
  Printer(std::ostream& out, RunView& run, std::uint32_t word)
      : out_{out}, run_{run}, results_{run.results()}, word_{word}, senses_{run.senses_of(word)} {
    std::ranges::stable_sort(senses_, std::greater{}, [&](std::uint32_t sense) { return uses_of(run, sense); });
  }

  void heading() const {
    const auto& word = results_.words[word_];
    if (word.epochs == 0) {
      fmt::print(out_, "{}: {}\n", word.word, word.status());
    } else {
      fmt::print(out_, "{}: {:.10g} uses in {}{}\n", word.word, word.uses, count_of(word.epochs, "epoch"),
                 word.epochs == 1 ? ", so no trend" : "");
    }
    for (const auto& [count, kind] : {std::pair{word.function_uses, "as a function word"},
                                      {word.name_uses, "in names"},
                                      {word.expression_uses, "in fixed expressions"}}) {
      if (count > 0) fmt::print(out_, "Counted apart: {:.10g} {}\n", count, kind);
    }
  }

  void legend() const {
    out_ << '\n';
    for (const auto row : senses_) {
      const auto& sense = results_.senses[row];
      fmt::print(out_, "{:>3}  {} ({}{}{:.10g})  {}\n", number(row), sense.key, sense.pos,
                 sense.pos.empty() ? "" : ", ", uses_of(run_, row),
                 sense.usage.empty() ? sense.label : fmt::format("{} [{}]", sense.label, sense.usage));
      for (const auto gloss : split(sense.gloss, "|")) fmt::print(out_, "       {}\n", trim(gloss));
      if (sense.usage == induced_usage && run_.has_text()) typical_use(row);
    }
  }

  void table() const {
    const auto columns = std::span{senses_}.first(std::min(most_columns, senses_.size()));
    out_ << "\nepoch     uses";
    for (const auto sense : columns) fmt::print(out_, "{:>6}", number(sense));
    out_ << "  highest trend\n";
    std::size_t place = 0;  // among the epochs of this word
    const auto first = run_.shares_of(senses_.front());
    for (std::uint32_t row = 0; row < results_.epochs.size(); ++row) {
      const auto& epoch = results_.epochs[row];
      if (place == first.size() || first[place].epoch != row) {
        fmt::print(out_, "{:<6} {:>7}\n", epoch.name, epoch.words == 0 ? "no text" : "absent");
        continue;
      }
      const auto share = [&](std::uint32_t sense) { return run_.shares_of(sense)[place]; };
      double uses = 0;
      for (const auto sense : senses_) uses += share(sense).count;
      fmt::print(out_, "{:<7} {:>6.10g}", epoch.name, uses);
      for (const auto sense : columns) fmt::print(out_, "{:>5.0f}%", 100 * share(sense).share);
      const auto leader =
          share(std::ranges::max(senses_, {}, [&](std::uint32_t sense) { return share(sense).fitted; }));
      fmt::print(out_, "{:>4}: {}\n", number(leader.sense), percent(leader.fitted, leader.low, leader.high));
      ++place;
    }
  }

  void findings() const {
    const auto& word = results_.words[word_];
    out_ << '\n';
    for (const auto& change : own(results_.changes, &Change::old_sense)) {
      fmt::print(out_, "Sense {} gives way to sense {} in {}.\n", number(change.old_sense), number(change.new_sense),
                 describe(results_, change));
    }
    if (word.verdict == Verdict::stable) out_ << "The dominant sense does not change.\n";
    if (word.verdict == Verdict::undecidable) out_ << "Whether the dominant sense changes cannot be decided.\n";
    if (word.verdict != Verdict::changed && word.detectable < 1) {
      fmt::print(out_, "A lasting step of size {:.2f} would have been found.\n", word.detectable);
    }
    for (const auto& shift : own(results_.shifts, &Shift::sense)) {
      fmt::print(out_, "Sense {} is {}: {:.0f}% before {}, and then {:.0f}%.\n", number(shift.sense),
                 name_of(shift.direction()), 100 * shift.before, results_.epochs[shift.epoch].name, 100 * shift.after);
    }
    for (const auto& event : results_.events) {
      if (results_.senses[event.senses[0]].word == word_) print_event(event);
    }
    for (const auto& pair : own(results_.pairs, &Pair::sense)) {
      fmt::print(out_, "Senses {} and {} cooperate.\n", number(pair.sense), number(pair.other_sense));
    }
    const auto forecasts = own(results_.forecasts, &Forecast::sense);
    if (forecasts.empty()) return;
    const auto highest = std::ranges::max(forecasts, {}, &Forecast::share);
    fmt::print(out_, "Forecast for {}: sense {} has {}.\n", results_.next_epoch, number(highest.sense),
               percent(highest.share, highest.low, highest.high));
  }

  [[nodiscard]] bool has_senses() const { return !senses_.empty(); }

 private:
  void typical_use(std::uint32_t sense) const {
    auto uses = run_.uses_of(word_);
    std::erase_if(uses, [&](const TaggedUse& use) { return run_.sense_of(word_, use) != sense; });
    if (uses.empty()) return;
    const auto citation = run_.cite(std::ranges::max(uses, {}, &TaggedUse::similarity));
    fmt::print(out_, "       {}: {}\n", citation.year, citation.marked(50));
  }

  void print_event(const Event& event) const {
    const auto [first, second, whole] = event.senses;
    const auto& epoch = results_.epochs[event.epoch].name;
    if (second == no_row) {
      fmt::print(out_, "Sense {} {} {}.\n", number(first),
                 event.kind == EventKind::birth ? "is born in" : "is gone from", epoch);
    } else {
      fmt::print(out_, "Senses {} and {} {} in {}.\n", number(first), number(second),
                 event.kind == EventKind::split ? "split apart" : "merge", epoch);
    }
  }

  [[nodiscard]] std::ptrdiff_t number(std::uint32_t sense) const {
    return std::ranges::find(senses_, sense) - senses_.begin() + 1;
  }

  template <class Row>
  [[nodiscard]] std::span<const Row> own(const std::vector<Row>& rows, std::uint32_t Row::* sense) const {
    return std::ranges::equal_range(rows, word_, {}, [&](const Row& row) { return results_.senses[row.*sense].word; });
  }

  std::ostream& out_;
  RunView& run_;
  const Results& results_;
  std::uint32_t word_;
  std::vector<std::uint32_t> senses_;
};

}  // namespace

void print_history(std::ostream& out, RunView& run, const std::string& word) {
  const Printer printer{out, run, run.find_word(word)};
  printer.heading();
  if (!printer.has_senses()) return;
  printer.legend();
  printer.table();
  printer.findings();
}

}  // namespace sensedrift::query
