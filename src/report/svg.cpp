#include "report/svg.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "sensedrift/base/unicode.hpp"

namespace sensedrift::report {
namespace {

std::string escaped(std::string_view text) {
  std::string safe;
  for (std::size_t at = 0; at < text.size();) {
    const auto character = unicode::next(text, at);
    if (character == '<' || character == '>' || character == '&' || character == '"') {
      safe += fmt::format("&#{};", static_cast<int>(character));
    } else {
      const bool is_forbidden = character < ' ' || character == 0xFFFE || character == 0xFFFF;
      unicode::append(safe, is_forbidden ? ' ' : character);
    }
  }
  return safe;
}

/// To a tenth, which is finer than print. A large report has millions of them, so this goes through integers.
void append(std::string& path, char command, Point point) {
  for (const double value : {point.x, point.y}) {
    const auto tenths = std::isfinite(value) ? std::lround(std::max(value, 0.0) * 10) : 0;
    path += std::exchange(command, ' ');
    path += fmt::format_int{tenths / 10}.c_str();
    if (tenths % 10 != 0) path.append({'.', static_cast<char>('0' + tenths % 10)});
  }
}

std::string path_through(std::span<const Point> points) {
  std::string path;
  for (const auto& point : points) append(path, path.empty() ? 'M' : 'L', point);
  return path;
}

double width_of(char32_t character) { return unicode::is_unspaced(character) ? 13 : 6.7; }

std::string short_number(double value) {
  if (value >= 1e6) return fmt::format("{:.3g}M", value / 1e6);
  return value >= 1e4 ? fmt::format("{:.3g}k", value / 1e3) : fmt::format("{:g}", value);
}

}  // namespace

Point Axes::operator()(double x, double y) const {
  return {corner.x + size.x * (x - low.x) / (high.x - low.x),
          bottom() - size.y * (std::clamp(y, low.y, high.y) - low.y) / (high.y - low.y)};
}

void Svg::line(std::span<const Point> points, std::string_view colour, double width, std::string_view more) {
  fmt::format_to(std::back_inserter(body_), R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}"{}/>)",
                 path_through(points), colour, width, more);
}

void Svg::line(Point from, Point to, std::string_view colour, double width, std::string_view more) {
  line(std::array{from, to}, colour, width, more);
}

void Svg::area(std::span<const Point> outline, std::string_view colour, double opacity) {
  fmt::format_to(std::back_inserter(body_), R"(<path d="{}z" fill="{}" fill-opacity="{}"/>)", path_through(outline),
                 colour, opacity);
}

void Svg::box(Point corner, Point opposite, std::string_view colour, double opacity) {
  area(std::array<Point, 4>{corner, {opposite.x, corner.y}, opposite, {corner.x, opposite.y}}, colour, opacity);
}

void Svg::marks(std::span<const Point> places, std::size_t shape, std::string_view fill, std::string_view edge,
                std::string_view more) {
  constexpr std::array shapes{"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
                              "m-3.5-3.5h7v7h-7z",
                              "m0-5l5 8.5h-10z",
                              "m0-5l5 5-5 5-5-5z",
                              "m0 5l5-8.5h-10z",
                              "m5 0l-8.5 5v-10z",
                              "m-5 0l8.5 5v-10z",
                              "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0"};
  if (places.empty()) return;
  body_ += R"(<path d=")";
  for (const auto& place : places) {
    append(body_, 'M', place);
    body_ += shapes.at(shape);
  }
  fmt::format_to(std::back_inserter(body_), R"(" fill="{}" stroke="{}"{}/>)", fill, edge, more);
}

void Svg::text(Point start, std::string_view text, std::string_view more, std::string_view colour) {
  fmt::format_to(std::back_inserter(body_), R"(<text x="{}" y="{}" fill="{}"{}>{}</text>)", std::lround(start.x),
                 std::lround(start.y), colour, more, escaped(text));
}

void Svg::title(std::string_view text) {
  this->text({12, 22}, shortened(text, 580), R"( font-size="16" font-weight="bold")");
}

void Svg::value_axis(const Axes& axes, std::string_view title, std::string_view unit) {
  const double first_digit = axes.high.y / std::pow(10, std::floor(std::log10(axes.high.y) + 1e-9));
  const int steps = axes.size.y < 150                                  ? 2
                    : unit == "%" || std::lround(first_digit) % 4 == 0 ? 4
                    : first_digit > 5 && first_digit < 7               ? 3
                                                                       : 2;
  for (int step = 0; step <= steps; ++step) {
    const double value = axes.high.y * step / steps;
    const auto start = axes(axes.low.x, value);
    line(start, {axes.right(), start.y}, step == 0 ? faint_ink : "#e4e4e4");
    text({start.x - 6, start.y + 4}, short_number(unit == "%" ? 100 * value : value) + std::string{unit}, flush_right,
         faint_ink);
  }
  if (title.empty()) return;
  const Point middle{20, std::round(axes.corner.y + axes.size.y / 2)};
  text(middle, title, fmt::format(R"svg({} transform="rotate(-90 {} {})")svg", centred, middle.x, middle.y));
}

void Svg::time_axis(const Axes& axes, std::span<const Epoch> epochs) {
  double free_from = 0;
  for (const auto& epoch : epochs) {
    const auto foot = axes(epoch.time, axes.low.y);
    const auto name = shortened(epoch.name, 120);
    if (foot.x - width_of(name) / 2 < free_from) continue;
    free_from = foot.x + width_of(name) / 2 + 14;
    line(foot, {foot.x, foot.y + 4}, faint_ink);
    text({foot.x, foot.y + 18}, name, centred, faint_ink);
  }
}

std::string Svg::finish(double height, std::string_view description, double width) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" aria-label="{2}" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="13" stroke-linejoin="round">)"
      R"(<rect width="{0}" height="{1}" fill="#fff"/>{3}</svg>)",
      width, std::lround(height), escaped(description), body_);
}

std::string Svg::finish_bare(Point size) const {
  return fmt::format(R"(<svg viewBox="0 0 {} {}">{}</svg>)", size.x, size.y, body_);
}

double round_top(double value) {
  if (value <= 0 || std::isnan(value)) return 1;
  const double unit = std::pow(10, std::floor(std::log10(value)));
  for (const double factor : {1, 2, 4, 6, 8}) {
    if (factor * unit >= value) return factor * unit;
  }
  return 10 * unit;
}

double step_of(std::span<const Epoch> epochs) {
  if (epochs.size() < 2 || epochs.back().time <= epochs.front().time) return 1;
  return (epochs.back().time - epochs.front().time) / static_cast<double>(epochs.size() - 1);
}

double width_of(std::string_view text) {
  double width = 0;
  for (std::size_t at = 0; at < text.size();) width += width_of(unicode::next(text, at));
  return width;
}

std::string shortened(std::string_view text, double width) {
  for (std::size_t at = 0; at < text.size();) {
    const auto start = text.substr(0, at);
    width -= width_of(unicode::next(text, at));
    if (width >= 0) continue;
    const auto space = start.rfind(' ');
    return std::string{start.substr(0, space > start.size() / 2 ? space : start.size())} + "…";
  }
  return std::string{text};
}

}  // namespace sensedrift::report
