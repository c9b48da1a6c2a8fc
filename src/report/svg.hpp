#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sensedrift/records/results.hpp"

/// What all figures are drawn with. It uses only what Inkscape, Word and browsers draw alike.
namespace sensedrift::report {

constexpr double figure_width = 760;
constexpr std::string_view ink = "#222", faint_ink = "#666";

struct Point {
  double x = 0;
  double y = 0;
};

/// A frame on the page, and the values at its edges.
struct Axes {
  Point corner;  ///< Top left.
  Point size;
  Point low;
  Point high;

  [[nodiscard]] Point operator()(double x, double y) const;
  [[nodiscard]] double right() const { return corner.x + size.x; }
  [[nodiscard]] double bottom() const { return corner.y + size.y; }
};

/// `more` are further attributes, which must not hold text of the user's.
class Svg {
 public:
  void line(std::span<const Point> points, std::string_view colour, double width = 1, std::string_view more = {});
  void line(Point from, Point to, std::string_view colour, double width = 1, std::string_view more = {});
  void area(std::span<const Point> outline, std::string_view colour, double opacity);
  void box(Point corner, Point opposite, std::string_view colour, double opacity = 1);
  /// Shapes tell senses apart without colour.
  void marks(std::span<const Point> places, std::size_t shape, std::string_view fill, std::string_view edge,
             std::string_view more = {});
  void text(Point start, std::string_view text, std::string_view more = {}, std::string_view colour = ink);
  void title(std::string_view text);

  /// Lines across the frame, each with its value at the left. `unit` is "%" for shares.
  void value_axis(const Axes& axes, std::string_view title, std::string_view unit = {});
  /// As many names as there is room for, below the frame.
  void time_axis(const Axes& axes, std::span<const Epoch> epochs);

  [[nodiscard]] std::string finish(double height, std::string_view description, double width = figure_width) const;
  /// For use within a page, which gives it its size.
  [[nodiscard]] std::string finish_bare(Point size) const;

 private:
  std::string body_;
};

constexpr std::string_view centred = R"( text-anchor="middle")", flush_right = R"( text-anchor="end")",
                           small_centred = R"( text-anchor="middle" font-size="11")", small = R"( font-size="11")",
                           dashed = R"( stroke-dasharray="5 3")", dotted = R"( stroke-dasharray="1 3")";

/// A round number at or above it, which divides well into lines.
double round_top(double value);

/// The usual distance between epochs, in years.
double step_of(std::span<const Epoch> epochs);

/// Of text in the usual size, roughly, since the reader's font is not known.
double width_of(std::string_view text);
std::string shortened(std::string_view text, double width);

}  // namespace sensedrift::report
