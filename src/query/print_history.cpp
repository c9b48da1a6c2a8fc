#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include <fmt/ostream.h>
#include <fmt/ranges.h>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/query/print.hpp"
#include "sensedrift/records/induction.hpp"

namespace sensedrift::query {
namespace {

constexpr std::size_t most_columns = 8;

/// For the most used senses, and then for all others.
constexpr std::array shades{"█", "▒", "▚", "░", "·"};

const char* shade_of(int number) { return shades.at(std::min(static_cast<std::size_t>(number), shades.size()) - 1); }

void print_legend(std::ostream& out, RunView& run, const WordHistory& history) {
  std::vector<TaggedUse> uses;
  for (const auto row : history.senses) {
    const auto& sense = history.results.senses[row];
    fmt::print(out, "{} {:>2}  {} ({}{}{})  {}\n", shade_of(history.number(row)), history.number(row), sense.key,
               sense.pos, sense.pos.empty() ? "" : ", ", history.as_text(history.uses_of(row)),
               sense.usage.empty() ? sense.label : fmt::format("{} [{}]", sense.label, sense.usage));
    for (const auto gloss : split(sense.gloss, "|")) fmt::print(out, "       {}\n", trim(gloss));
    if (sense.usage != induced_usage || !run.has_text()) continue;
    if (uses.empty()) uses = run.uses_of(sense.word);
    print_typical_use(out, run, uses, row, {0, no_epoch - 1});
  }
}

constexpr int bar_width = 25;

std::string bar_of(const WordHistory& history, std::size_t place) {
  std::string bar;
  double sum = 0;
  for (long drawn = 0; const auto sense : history.senses) {
    sum = sense == history.senses.back() ? 1 : std::min(sum + history.shares_of(sense)[place].share, 1.0);
    for (; drawn < std::lround(sum * bar_width); ++drawn) bar += shade_of(history.number(sense));
  }
  return bar;
}

void print_epochs(std::ostream& out, const WordHistory& history) {
  const auto columns = history.senses | std::views::take(most_columns);
  fmt::print(out, "epoch     uses  {:{}}", "", bar_width);
  for (const auto sense : columns) fmt::print(out, "{:>5}", history.number(sense));
  out << "  highest trend\n";
  std::size_t place = 0;  // among the epochs of this word
  const auto first = history.shares_of(history.senses.front());
  for (const auto [row, epoch] : std::views::enumerate(history.results.epochs)) {
    if (place == first.size() || std::cmp_not_equal(first[place].epoch, row)) {
      fmt::print(out, "{:<6} {:>7}\n", epoch.name, epoch.words == 0 ? "no text" : "absent");
      continue;
    }
    const auto share = [&](std::uint32_t sense) { return history.shares_of(sense)[place]; };
    fmt::print(out, "{:<7} {:>6}  {}", epoch.name, history.as_text(history.uses_at(place)), bar_of(history, place));
    for (const auto sense : columns) fmt::print(out, "{:>4.0f}%", 100 * share(sense).share);
    const auto leader = share(std::ranges::max(history.senses, {}, [&](auto sense) { return share(sense).fitted; }));
    fmt::print(out, "{:>4}: {}\n", history.number(leader.sense), percent(leader.fitted, leader.low, leader.high));
    ++place;
  }
}

}  // namespace

void print_history(std::ostream& out, RunView& run, const WordHistory& history) {
  fmt::print(out, "{}: {}\n", history.word.word, fmt::join(history.extent(), "\n"));
  if (history.senses.empty()) return;
  print_legend(out << '\n', run, history);
  print_epochs(out << '\n', history);
  fmt::print(out, "\n{}\n", fmt::join(history.statements(), "\n"));
}

}  // namespace sensedrift::query
