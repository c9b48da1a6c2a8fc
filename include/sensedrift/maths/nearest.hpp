#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace sensedrift::maths {

/// Finds, among a few short unit vectors, those with the highest cosines. It counts in integers, so every CPU finds the
/// same ones.
class Nearest {
 public:
  static constexpr std::size_t width = 32;
  static constexpr std::size_t most_points = 512;
  static constexpr std::size_t most_found = 32;
  using Point = std::span<const float, width>;

  /// Points are numbered as they are added.
  void add(Point point);

  /// Fills `found` with numbers, the nearest first. It is no longer than there are points.
  void find(Point query, std::span<std::uint16_t> found) const;

 private:
  std::size_t count_ = 0;
  /// For each pair of dimensions, that pair of every point.
  std::vector<std::int16_t> pairs_ = std::vector<std::int16_t>(width * most_points);
};

}  // namespace sensedrift::maths
