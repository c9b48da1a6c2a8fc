#pragma once

#include <vector>

#include "sensedrift/trends/evidence.hpp"
#include "sensedrift/trends/smoother.hpp"

namespace sensedrift::trends {

/// A word's shares and trends, with the rows and columns of its evidence.
struct History {
  Evidence evidence;
  ArrayXXd fitted, low, high;
  std::vector<Scatter> scatter;     ///< Of each sense. Empty under the paper's method, which tests nothing.
  std::vector<Forecast> forecasts;  ///< Likewise.

  [[nodiscard]] Index senses() const { return evidence.shares.rows(); }
  [[nodiscard]] Index length() const { return evidence.length(); }
  [[nodiscard]] bool is_tested() const { return !scatter.empty(); }
  [[nodiscard]] const Scatter& scatter_of(Index sense) const { return scatter.at(static_cast<std::size_t>(sense)); }
};

/// It takes the tally's counts.
History fit_history(Tally& tally, const Frame& frame, config::Method method);

}  // namespace sensedrift::trends
