#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <sstream>

#include <fmt/format.h>

#include "report/palette.hpp"
#include "report/plots.hpp"
#include "sensedrift/io/table_writer.hpp"
#include "sensedrift/maths/plane.hpp"

namespace sensedrift::report {
namespace {

/// With one scale for both directions, so that distances can be compared.
Axes fitted_axes(Point corner, Point size, std::span<const Point> places, Point margin) {
  const auto [left, right] = std::ranges::minmax(places, {}, &Point::x);
  const auto [low, high] = std::ranges::minmax(places, {}, &Point::y);
  const double scale =
      std::max({(right.x - left.x) / (size.x - 2 * margin.x), (high.y - low.y) / (size.y - 2 * margin.y), 1e-9});
  const Point middle{std::midpoint(left.x, right.x), std::midpoint(low.y, high.y)},
      half{scale * size.x / 2, scale * size.y / 2};
  return {corner, size, {middle.x - half.x, middle.y - half.y}, {middle.x + half.x, middle.y + half.y}};
}

/// Puts each label on the first side of its point that is free, and leaves it out if none is.
class Labeller {
 public:
  explicit Labeller(Svg& svg) : svg_{svg} {}

  void reserve(Point place) { taken_.push_back({place, {5, 5}}); }

  void add(Point place, const std::string& text, std::string_view colour, std::string_view more = {}) {
    const Point half{width_of(text) / 2 + 1, 7};
    for (const auto side :
         std::array<Point, 8>{{{1, 0}, {-1, 0}, {0, -1}, {0, 1}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}}}) {
      const Point middle{place.x + side.x * (half.x + 6), place.y + side.y * (half.y + 6)};
      const auto overlaps = [&](const Room& other) {
        return std::abs(middle.x - other.middle.x) < half.x + other.half.x &&
               std::abs(middle.y - other.middle.y) < half.y + other.half.y;
      };
      if (middle.x < half.x || middle.x + half.x > figure_width || std::ranges::any_of(taken_, overlaps)) continue;
      taken_.push_back({middle, half});
      // It starts at its point, since its true width is not known.
      const auto anchor = side.x > 0 ? "" : side.x < 0 ? flush_right : centred;
      return svg_.text({place.x + 8 * side.x, middle.y + 4}, text, fmt::format("{}{}", anchor, more), colour);
    }
  }

 private:
  struct Room {
    Point middle, half;
  };

  Svg& svg_;
  std::vector<Room> taken_;
};

}  // namespace

Figure map_figure(const query::WordHistory& history, const Evidence& evidence) {
  constexpr std::size_t fewest = 8;
  std::vector<const Pick*> picks;
  std::vector<float> values;
  for (const auto& pick : evidence.picks) {
    if (!pick.has_sketch) continue;
    picks.push_back(&pick);
    values.append_range(pick.sketch);
  }
  if (picks.size() < fewest) return {};
  const auto places = maths::on_main_plane(values, picks.size()) |
                      std::views::transform([](auto own) { return Point{own.first, own.second}; }) |
                      std::ranges::to<std::vector>();
  const auto& epochs = history.results.epochs;
  const auto [first, last] = std::ranges::minmax(picks | std::views::transform(&Pick::epoch));
  auto turn = history.events.empty() ? (first + last + 1) / 2 : history.events.front().epoch;
  if (!history.changes.empty()) turn = std::ranges::max(history.changes, {}, &Change::size).epoch;
  const bool is_divided = turn > first && turn <= last;
  const Palette palette{history};
  Svg svg;
  svg.title("Uses of " + history.word.word);
  std::array<Axes, 2> panels;
  for (std::size_t side = 0; side < (is_divided ? 2U : 1U); ++side) {
    const auto& axes = panels.at(side) =
        fitted_axes({20 + 366.0 * static_cast<double>(side), 56}, {is_divided ? 354.0 : 720.0, 290}, places, {12, 12});
    svg.box(axes.corner, {axes.right(), axes.bottom()}, "#f5f5f5");
    const EpochRange range{side == 0 ? first : turn, side == 0 && is_divided ? turn - 1 : last};
    svg.text({axes.corner.x, 48}, epochs[range[0]].name + (range[0] == range[1] ? "" : " to " + epochs[range[1]].name));
  }
  std::ostringstream table;
  io::write_row(table, {"number", "epoch", "x", "y"});
  for (const auto [pick, place] : std::views::zip(picks, places)) {
    const auto sense = history.word.first_sense + pick->use.sense;
    const auto& axes = panels.at(is_divided && pick->epoch >= turn ? 1 : 0);
    svg.marks(std::array{axes(place.x, place.y)}, palette.style(sense), palette.colour(sense), "#fff",
              fmt::format(R"( data-use="{}")", pick - evidence.picks.data()));
    io::write_row(table, {history.number(sense), epochs[pick->epoch].name, std::lround(place.x), std::lround(place.y)});
  }
  const auto* note = "Random uses from each epoch, on two principal components of their vectors.";
  return {svg.finish(palette.draw_legend(svg, 372, note), "A map of the uses of " + history.word.word),
          std::move(table).str()};
}

Figure path_figure(const query::Path& path, const Alignment& alignment) {
  if (path.steps.empty()) return {};
  constexpr std::array of_epochs{"#332288", "#882255", "#6b6b1e"};  // none of them is a sense's
  const auto& word = path.steps.front().word;
  std::ostringstream table;
  io::write_row(table, {"word", "epoch", "x", "y"});
  std::vector<Point> places;
  for (const auto* stations : {&path.steps, &path.neighbours}) {
    for (const auto& own : *stations) {
      places.push_back({own.x, own.y});
      io::write_row(table,
                    {own.word, alignment.spaces[own.epoch].name, io::Cell::small(own.x), io::Cell::small(own.y)});
    }
  }
  const auto axes = fitted_axes({20, 36}, {720, 400}, places, {70, 24});
  Svg svg;
  svg.title(word + " among its neighbours");
  Labeller labels{svg};
  for (auto& place : places) labels.reserve(place = axes(place.x, place.y));
  const auto steps = std::span{places}.first(path.steps.size());
  svg.line(steps, "#c4c4c4", 2);
  svg.marks(steps, 7, ink, "#fff");
  svg.marks(steps.last(1), 0, ink, "#fff");
  for (const auto at : {steps.size() - 1, 0UZ}) {
    labels.add(steps[at], word + " " + alignment.spaces[path.steps[at].epoch].name, ink, R"( font-weight="bold")");
  }
  const auto first = path.steps.front().epoch, last = path.steps.back().epoch;
  for (const auto [own, place] : std::views::zip(path.neighbours, std::span{places}.subspan(steps.size()))) {
    const std::size_t style = own.epoch == first ? 0 : own.epoch == last ? 1 : 2;
    svg.marks({&place, 1}, style, of_epochs.at(style), "#fff");
    labels.add(place, shortened(own.word, 140), of_epochs.at(style));
  }
  for (std::size_t at = 1; at + 1 < steps.size(); ++at) {
    labels.add(steps[at], alignment.spaces[path.steps[at].epoch].name, faint_ink);
  }
  Point legend{26, axes.bottom() + 20};
  for (const auto& [style, epoch] : {std::pair{0UZ, first}, {2, path.steps[steps.size() / 2].epoch}, {1, last}}) {
    if (style == 2 && epoch == last) continue;
    const auto text = (style == 0 ? "neighbours in " : "new ones in ") + shortened(alignment.spaces[epoch].name, 100);
    svg.marks(std::array{Point{legend.x, legend.y - 4}}, style, of_epochs.at(style), "#fff");
    svg.text({legend.x + 10, legend.y}, text);
    legend.x += width_of(text) + 30;
  }
  svg.text({20, legend.y + 20}, "Aligned word2vec spaces, on two principal components. Chance alone moves a word too.",
           small, faint_ink);
  return {svg.finish(legend.y + 32, "The path of " + word + " among its neighbours"), std::move(table).str()};
}

}  // namespace sensedrift::report
