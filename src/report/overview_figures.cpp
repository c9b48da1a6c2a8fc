#include <algorithm>
#include <cmath>
#include <ranges>
#include <sstream>

#include "report/palette.hpp"
#include "report/plots.hpp"
#include "sensedrift/io/table_writer.hpp"

namespace sensedrift::report {
namespace {

struct Series {
  std::string name;
  std::string_view colour;
  std::vector<double> values;  ///< For each epoch.
};

Figure stacked_bars(std::span<const Epoch> epochs, const std::string& title, std::span<const Series> all) {
  constexpr double width = 520;
  std::ostringstream table;
  std::vector<io::Cell> cells{"epoch"};
  cells.append_range(all | std::views::transform(&Series::name));
  io::write_cells(table, cells);
  double highest = 2;
  for (std::size_t epoch = 0; epoch < epochs.size(); ++epoch) {
    cells = {epochs[epoch].name};
    double sum = 0;
    for (const auto& series : all) {
      cells.emplace_back(series.values[epoch]);
      highest = std::max(highest, sum += series.values[epoch]);
    }
    io::write_cells(table, cells);
  }
  const double step = step_of(epochs);
  const Axes axes{{54, 42},
                  {width - 72, 130},
                  {epochs.front().time - step / 2, 0},
                  {epochs.back().time + step / 2, round_top(highest)}};
  Svg svg;
  svg.title(title);
  svg.value_axis(axes, "");
  svg.time_axis(axes, epochs);
  std::vector<double> sums(epochs.size());
  Point legend{axes.corner.x, axes.bottom() + 42};
  for (const auto& series : all) {
    for (const auto [epoch, value, sum] : std::views::zip(epochs, series.values, sums)) {
      if (value > 0) {
        svg.box(axes(epoch.time - 0.4 * step, sum), axes(epoch.time + 0.4 * step, sum + value), series.colour);
      }
      sum += value;
    }
    svg.box({legend.x, legend.y - 10}, {legend.x + 11, legend.y + 1}, series.colour);
    svg.text({legend.x + 16, legend.y}, series.name);
    legend.x += width_of(series.name) + 34;
  }
  return {svg.finish(legend.y + 12, title, width), std::move(table).str()};
}

}  // namespace

Figure corpus_figure(const Results& results) {
  Series words{"words", colours.back(),
               results.epochs | std::views::transform(&Epoch::words) | std::ranges::to<std::vector>()};
  if (std::ranges::none_of(words.values, [](double own) { return own > 0; })) return {};
  return stacked_bars(results.epochs, "The corpus by epoch", {&words, 1});
}

Figure changes_figure(const Results& results) {
  if (results.senses.empty()) return {};
  const std::vector<double> none(results.epochs.size());
  std::array all{Series{"semantic changes", colours[0], none}, Series{"grammatical changes", colours[5], none},
                 Series{"events", colours[4], none}};
  for (const auto& change : results.changes) ++all.at(results.is_grammatical(change) ? 1 : 0).values[change.epoch];
  for (const auto& event : results.events) ++all[2].values[event.epoch];
  return stacked_bars(results.epochs, "Changes over time", all);
}

}  // namespace sensedrift::report
