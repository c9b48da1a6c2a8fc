#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace sensedrift::trends {

/// Weighted sums of unit vectors, with the documents dealt into a few folds. All are whole numbers, so they are the
/// same in any order.
struct VectorSums {
  static constexpr std::size_t folds = 4;

  /// `lot` is the same for all uses of a document.
  void add(std::span<const std::int8_t> vector, double weight, std::uint64_t lot);

  std::vector<double> sums;  ///< Fold after fold.
  std::array<double, folds> weights{};
  double squared_weights = 0;
};

struct Distances {
  double apd = 0;       ///< The average cosine distance between a use of one period and a use of the other.
  double prt = 0;       ///< The cosine distance between the two means.
  double true_prt = 0;  ///< An estimate of what PRT would be with endless documents: about 0 where nothing changes.
};

/// Not available if either period has no use.
Distances distances_between(const VectorSums& first, const VectorSums& second);

}  // namespace sensedrift::trends
