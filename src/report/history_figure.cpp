#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include <fmt/format.h>

#include "report/palette.hpp"
#include "report/plots.hpp"

namespace sensedrift::report {
namespace {

using query::WordHistory;

std::vector<Point> curve_of(const WordHistory& history, std::uint32_t sense, const Axes& axes, auto value) {
  return history.shares_of(sense) | std::views::transform([&](const Share& share) {
           return axes(history.results.epochs[share.epoch].time, std::invoke(value, share));
         }) |
         std::ranges::to<std::vector>();
}

/// The intervals of many small senses would only hide each other.
bool is_major(const WordHistory& history, std::uint32_t sense) {
  constexpr double least_share = 0.15;
  return std::ranges::max(history.shares_of(sense), {}, &Share::fitted).fitted >= least_share;
}

class HistoryPlot {
 public:
  HistoryPlot(const WordHistory& history, Measure measure)
      : history_{history},
        epochs_{history.results.epochs},
        palette_{history},
        is_share_{measure == Measure::share},
        has_forecast_{is_share_ && !history.forecasts.empty()},
        step_{step_of(epochs_)} {
    double highest = 0;
    for (const auto sense : palette_.drawn()) {
      for (const auto& share : history.shares_of(sense)) highest = std::max(highest, history.per_million(share));
    }
    axes_ = {{72, 66},
             {figure_width - 92, 250},
             {epochs_.front().time - step_ / 2, 0},
             {epochs_.back().time + step_ * (has_forecast_ ? 1.5 : 0.5), is_share_ ? 1 : round_top(highest)}};
  }

  std::string draw() && {
    svg_.title(history_.word.word);
    svg_.value_axis(axes_, is_share_ ? "share of its uses" : "uses per million words", is_share_ ? "%" : "");
    mark_findings();
    for (const auto sense : palette_.drawn() | std::views::reverse) {
      is_share_ ? draw_trend(sense) : draw_frequency(sense);
    }
    if (is_share_) mark_cooperation();
    if (has_forecast_) draw_forecasts();
    for (const auto sense : palette_.drawn() | std::views::reverse) draw_points(sense);
    const double bottom = draw_uses();
    const auto* key = !is_share_ ? "Points are counts of tagged uses."
                      : history_.results.is_tested()
                          ? "Points are estimated shares, and lines are trends with 95% intervals."
                          : "Points are shares, and lines are fitted quartics.";
    const auto note = fmt::format("{}{}", key, history_.changes.empty() ? "" : " A dashed line dates a change.");
    return svg_.finish(palette_.draw_legend(svg_, bottom + 46, note),
                       "The senses of " + history_.word.word + " over time");
  }

 private:
  /// Halfway from the epoch before.
  [[nodiscard]] double start_of(std::uint32_t epoch) const {
    return axes_(epoch == 0 ? axes_.low.x : std::midpoint(epochs_[epoch - 1].time, epochs_[epoch].time), 0).x;
  }

  void flag(double x, const std::string& label, std::string_view colour, std::string_view stroke) {
    const double half = width_of(label) * 0.45, middle = std::clamp(x, half, figure_width - half);
    const auto is_taken = [&](double top) {
      return std::ranges::any_of(
          flags_, [&](const auto& own) { return own[0] == top && std::abs(own[1] - middle) < own[2] + half + 4; });
    };
    double top = axes_.corner.y - 6;
    while (is_taken(top)) top -= 12;
    svg_.line({x, axes_.corner.y - 2}, {x, axes_.bottom()}, colour, 1.2, stroke);
    if (top < 30) return;
    flags_.push_back({top, middle, half});
    svg_.text({middle, top}, label, small_centred);
  }

  void mark_findings() {
    for (const auto& change : history_.changes) {
      if (const auto [earliest, latest] = change.interval; earliest != latest) {
        svg_.box({start_of(earliest), axes_.corner.y}, {start_of(latest), axes_.bottom()}, ink, 0.05);
      }
      flag(start_of(change.epoch),
           fmt::format("{} → {}, {}", history_.number(change.old_sense), history_.number(change.new_sense),
                       epochs_[change.epoch].name),
           ink, dashed);
    }
    for (const auto& event : history_.events) {
      const auto [first, second, whole] = event.senses;
      const auto label = fmt::format("{} of {}{}", name_of(event.kind), history_.number(first),
                                     second == no_row ? "" : fmt::format(" and {}", history_.number(second)));
      flag(start_of(event.epoch) + 2, label, palette_.colour(first), dotted);
    }
  }

  void draw_trend(std::uint32_t sense) {
    if (!std::isnan(history_.shares_of(sense).front().low) && is_major(history_, sense)) {
      auto outline = curve_of(history_, sense, axes_, &Share::high);
      outline.append_range(curve_of(history_, sense, axes_, &Share::low) | std::views::reverse);
      svg_.area(outline, palette_.colour(sense), 0.11);
    }
    svg_.line(curve_of(history_, sense, axes_, &Share::fitted), palette_.colour(sense), 2.2);
  }

  void draw_frequency(std::uint32_t sense) { svg_.line(points_of(sense), palette_.colour(sense), 1.4); }

  [[nodiscard]] std::vector<Point> points_of(std::uint32_t sense) const {
    return curve_of(history_, sense, axes_,
                    [&](const Share& own) { return is_share_ ? own.share : history_.per_million(own); });
  }

  /// The page finds a point's sentences by its attribute.
  void draw_points(std::uint32_t sense) {
    for (const auto [place, share] : std::views::zip(points_of(sense), history_.shares_of(sense))) {
      if (share.count == 0) continue;
      svg_.marks({&place, 1}, palette_.style(sense), palette_.colour(sense), "#fff",
                 fmt::format(R"( data-cell="{} {}")", history_.number(sense), share.epoch));
    }
  }

  /// Each pair is tied together in the epoch in which the two are most used, as far as that is free.
  void mark_cooperation() {
    std::vector<std::size_t> taken;
    for (const auto& pair : history_.pairs) {
      if (!std::ranges::contains(palette_.drawn(), pair.sense) ||
          !std::ranges::contains(palette_.drawn(), pair.other_sense)) {
        continue;
      }
      const auto one = curve_of(history_, pair.sense, axes_, &Share::fitted),
                 other = curve_of(history_, pair.other_sense, axes_, &Share::fitted);
      const auto depth = [&](std::size_t at) {
        return std::ranges::contains(taken, at / 4) ? 1e9 : one[at].y + other[at].y;
      };
      const auto at = std::ranges::min(std::views::iota(0UZ, one.size()), {}, depth);
      if (std::ranges::contains(taken, at / 4)) return;
      taken.push_back(at / 4);
      const double x = one[at].x - 9;
      svg_.line(std::array<Point, 4>{one[at], {x, one[at].y}, {x, other[at].y}, other[at]}, ink, 0.9);
      svg_.text({std::clamp(x, axes_.corner.x + 50, axes_.right() - 50), std::min(one[at].y, other[at].y) - 8},
                fmt::format("{} and {} cooperate", history_.number(pair.sense), history_.number(pair.other_sense)),
                small_centred);
    }
  }

  void draw_forecasts() {
    const double time = epochs_.back().time + step_;
    svg_.text({std::min(axes_(time, 0).x, figure_width - 24), axes_.bottom() + 14}, "forecast", small_centred,
              faint_ink);
    for (const auto& own : history_.forecasts) {
      if (!std::ranges::contains(palette_.drawn(), own.sense)) continue;
      const auto colour = palette_.colour(own.sense);
      const double x = axes_(time, 0).x + 2.0 * static_cast<double>(palette_.style(own.sense)) - 5;
      const auto at = [&](double share) { return Point{x, axes_(time, share).y}; };
      svg_.line(curve_of(history_, own.sense, axes_, &Share::fitted).back(), at(own.share), colour, 1.4, dotted);
      if (is_major(history_, own.sense)) svg_.line(at(own.low), at(own.high), colour);
      svg_.marks(std::array{at(own.share)}, palette_.style(own.sense), "#fff", colour);
    }
  }

  /// Returns where it ends.
  double draw_uses() {
    const auto shares = history_.shares_of(history_.senses.front());
    const auto uses = std::views::iota(0UZ, shares.size()) |
                      std::views::transform([&](std::size_t at) { return history_.uses_at(at); }) |
                      std::ranges::to<std::vector>();
    const Axes strip{{axes_.corner.x, axes_.bottom() + 24},
                     {axes_.size.x, 40},
                     axes_.low,
                     {axes_.high.x, std::max(round_top(std::ranges::max(uses)), 2.0)}};
    svg_.value_axis(strip, "uses");
    for (const auto [share, count] : std::views::zip(shares, uses)) {
      const double time = epochs_[share.epoch].time;
      svg_.box(strip(time - 0.3 * step_, count), strip(time + 0.3 * step_, 0), colours.back());
    }
    svg_.time_axis(strip, epochs_);
    return strip.bottom();
  }

  const WordHistory& history_;
  std::span<const Epoch> epochs_;
  Palette palette_;
  bool is_share_;
  bool has_forecast_;
  double step_;
  Axes axes_;
  Svg svg_;
  std::vector<std::array<double, 3>> flags_;  ///< The top, the middle and half the width of each label.
};

}  // namespace

std::string history_figure(const WordHistory& history, Measure measure) { return HistoryPlot{history, measure}.draw(); }

std::string small_curves(const WordHistory& history) {
  if (!history.word.has_trend()) return {};
  const auto& epochs = history.results.epochs;
  const Axes axes{{3, 3}, {234, 58}, {epochs.front().time, 0}, {epochs.back().time, 1}};
  const Palette palette{history};
  Svg svg;
  for (const auto sense : palette.drawn() | std::views::reverse) {
    if (!is_major(history, sense)) continue;
    auto curve = curve_of(history, sense, axes, &Share::fitted);
    for (auto& point : curve) point = {std::round(point.x), std::round(point.y)};  // the first page has thousands
    svg.line(curve, palette.colour(sense), 3);
  }
  return svg.finish_bare({240, 64});
}

}  // namespace sensedrift::report
