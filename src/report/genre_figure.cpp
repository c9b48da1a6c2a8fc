#include <algorithm>
#include <ranges>
#include <sstream>

#include "report/palette.hpp"
#include "report/plots.hpp"
#include "sensedrift/io/table_writer.hpp"

namespace sensedrift::report {
namespace {

struct Cell {
  std::uint32_t epoch = 0;
  double count = 0;
  double share = 0;
  double per_million = 0;
};

/// For the epochs in which the genre has the word.
std::vector<Cell> cells_of(const query::WordHistory& history, const Genres& genres, const Evidence& evidence,
                           std::size_t genre, std::uint32_t sense) {
  std::vector<Cell> cells;
  const auto epochs = history.results.epochs.size();
  for (std::uint32_t epoch = 0; epoch < epochs; ++epoch) {
    const auto counts = evidence.counts_in(genre * epochs + epoch, history.word.sense_count);
    const double all = std::ranges::fold_left(counts, 0.0, std::plus{}), own = counts[sense - history.word.first_sense];
    if (all > 0) cells.push_back({epoch, own, own / all, 1e6 * own / genres.words[genre * epochs + epoch]});
  }
  return cells;
}

}  // namespace

std::string genre_figure(const query::WordHistory& history, const Genres& genres, const Evidence& evidence,
                         Measure measure) {
  constexpr Point panel{370, 178};
  const auto& epochs = history.results.epochs;
  const bool is_share = measure == Measure::share;
  const Palette palette{history};
  double highest = 0;
  for (std::size_t genre = 0; genre < genres.names.size() && !is_share; ++genre) {
    for (const auto sense : palette.drawn()) {
      for (const auto& cell : cells_of(history, genres, evidence, genre, sense)) {
        highest = std::max(highest, cell.per_million);
      }
    }
  }
  Svg svg;
  svg.title(history.word.word + ", by " + genres.column);
  Axes axes{{},
            {panel.x - 62, 120},
            {epochs.front().time - step_of(epochs) / 2, 0},
            {epochs.back().time + step_of(epochs) / 2, round_top(highest)}};
  for (std::size_t genre = 0; genre < genres.names.size(); ++genre) {
    const std::size_t row = genre / 2;
    axes.corner = {62 + panel.x * static_cast<double>(genre % 2), 62 + panel.y * static_cast<double>(row)};
    svg.text({axes.corner.x, axes.corner.y - 10}, shortened(genres.names[genre], axes.size.x),
             R"( font-weight="bold")");
    svg.value_axis(axes, "", is_share ? "%" : "");
    svg.time_axis(axes, epochs);
    for (const auto sense : palette.drawn() | std::views::reverse) {
      std::vector<Point> line, used;
      for (const auto& cell : cells_of(history, genres, evidence, genre, sense)) {
        line.push_back(axes(epochs[cell.epoch].time, is_share ? cell.share : cell.per_million));
        if (cell.count > 0) used.push_back(line.back());
      }
      if (used.empty()) continue;
      svg.line(line, palette.colour(sense), 1.4);
      svg.marks(used, palette.style(sense), palette.colour(sense), "#fff");
    }
  }
  const auto* note = is_share ? "Plain shares of the tagged uses, with no trend."
                              : "Tagged uses per million words of each panel's text.";
  return svg.finish(palette.draw_legend(svg, axes.bottom() + 46, note),
                    "The senses of " + history.word.word + " by " + genres.column);
}

std::string genre_table(const query::WordHistory& history, const Genres& genres, const Evidence& evidence) {
  std::ostringstream out;
  io::write_row(out, {"part", "number", "epoch", "count", "per_million", "raw_share"});
  const Palette palette{history};
  for (std::size_t genre = 0; genre < genres.names.size(); ++genre) {
    for (const auto sense : palette.drawn()) {
      for (const auto& cell : cells_of(history, genres, evidence, genre, sense)) {
        io::write_row(out,
                      {genres.names[genre], history.number(sense), history.results.epochs[cell.epoch].name,
                       io::Cell::small(cell.count), io::Cell::small(cell.per_million), io::Cell::small(cell.share)});
      }
    }
  }
  return std::move(out).str();
}

}  // namespace sensedrift::report
