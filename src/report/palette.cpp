#include "report/palette.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sensedrift/base/strings.hpp"

namespace sensedrift::report {

Palette::Palette(const query::WordHistory& history) : history_{history} {
  const auto add = [&](std::uint32_t sense) {
    if (drawn_.size() + 1 < colours.size() && std::ranges::contains(history.senses, sense) &&
        !std::ranges::contains(drawn_, sense)) {
      drawn_.push_back(sense);
    }
  };
  if (!history.senses.empty()) add(history.senses.front());
  for (const auto& change : history.changes) std::ranges::for_each(std::array{change.old_sense, change.new_sense}, add);
  for (const auto& event : history.events) std::ranges::for_each(event.senses, add);
  for (const auto& shift : history.shifts) add(shift.sense);
  constexpr double least_share = 0.05;
  for (const auto sense : history.senses) {
    if (std::ranges::max(history.shares_of(sense), {}, &Share::fitted).fitted >= least_share) add(sense);
  }
  std::ranges::sort(drawn_, {}, [&](std::uint32_t sense) { return history.number(sense); });
}

std::size_t Palette::style(std::uint32_t sense) const {
  const auto place = std::ranges::find(drawn_, sense);
  if (place == drawn_.end() || history_.results.senses[sense].key == other_sense) return colours.size() - 1;
  return static_cast<std::size_t>(place - drawn_.begin());
}

double Palette::draw_legend(Svg& svg, double top, std::string note) const {
  constexpr double line_height = 19, left = 20;
  for (const auto sense : drawn_) {
    const auto& own = history_.results.senses[sense];
    const auto& name = history_.name(sense);
    const auto gloss = own.key == other_sense
                           ? "fits no sense of the inventory"
                           : trim(std::string_view{own.gloss}.substr(0, own.gloss.find_first_of("|;")));
    const bool repeats_name = gloss.starts_with(std::string_view{name}.substr(0, name.find(" ...")));
    const auto text = gloss.empty() ? name : repeats_name ? std::string{gloss} : fmt::format("{}: {}", name, gloss);
    svg.line({left, top - 4}, {left + 26, top - 4}, colour(sense), 2);
    svg.marks(std::array{Point{left + 13, top - 4}}, style(sense), colour(sense), "#fff");
    svg.text({left + 48, top}, std::to_string(history_.number(sense)), flush_right);
    svg.text({left + 56, top},
             shortened((own.pos.empty() ? "" : "(" + own.pos + ") ") + text, figure_width - left - 60));
    top += line_height;
  }
  if (const auto rest = history_.senses.size() - drawn_.size(); rest > 0) {
    note += " Not drawn: " + count_of(rest, "rarer sense") + ".";
  }
  svg.text({left, top + 2}, note, small, faint_ink);
  return top + 14;
}

}  // namespace sensedrift::report
