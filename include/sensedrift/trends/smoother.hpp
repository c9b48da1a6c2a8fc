#pragma once

#include <array>

#include "sensedrift/trends/evidence.hpp"

/// One sense's share as a random walk that now and then steps anywhere, seen through counts that scatter. How fast it
/// walks and how much they scatter are averaged over, by how well each pair explains the counts.
namespace sensedrift::trends {

/// How many times as much a sense's epochs scatter as their worth says.
struct Scatter {
  static constexpr std::array factors{1.0,  1.4,  2.0,  2.8,   4.0,   6.0, 9.0, 14.0,
                                      22.0, 40.0, 80.0, 200.0, 600.0, 2e3, 1e4};

  std::array<double, factors.size()> chances{};
  double inflation = 1;  ///< Of its documents. It multiplies each factor.

  /// The p-value of a score that would be standard normal if there were no such scatter.
  [[nodiscard]] double tail(double z) const;

  /// The median factor, with the inflation.
  [[nodiscard]] double typical() const;
};

/// An entry for each epoch, and a last one for the share that will be seen in the next.
struct Trend {
  ArrayXd shares;
  ArrayXd worth;  ///< Each is as sure as a share among this many independent uses.
  Scatter scatter;
};

Trend smooth(const Evidence& evidence, Index sense, double next_time);

/// As these epochs alone show it.
Scatter scatter_within(const Evidence& evidence, Index sense, Stretch epochs);

}  // namespace sensedrift::trends
