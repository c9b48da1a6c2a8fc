#pragma once

#include <string_view>
#include <vector>

#include "report/svg.hpp"
#include "sensedrift/query/history.hpp"

namespace sensedrift::report {

/// Okabe and Ito's, which colour-blind readers tell apart. The last is for all that has no colour of its own.
constexpr std::array<std::string_view, 8> colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                  "#e69f00", "#56b4e9", "#000000", "#999999"};

/// Which of a word's senses are drawn, and how. Every figure and page takes it from here.
class Palette {
 public:
  /// `history` must outlive it.
  explicit Palette(const query::WordHistory& history);

  /// Those with a finding, and then the most used. They are in the order of their numbers.
  [[nodiscard]] const std::vector<std::uint32_t>& drawn() const { return drawn_; }
  /// The number of its colour and its shape.
  [[nodiscard]] std::size_t style(std::uint32_t sense) const;
  [[nodiscard]] std::string_view colour(std::uint32_t sense) const { return colours.at(style(sense)); }

  /// A line for each sense from `top` down, and then the `note`. Returns the height of the whole figure.
  double draw_legend(Svg& svg, double top, std::string note) const;

 private:
  const query::WordHistory& history_;
  std::vector<std::uint32_t> drawn_;
};

}  // namespace sensedrift::report
