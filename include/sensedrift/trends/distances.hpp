#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sensedrift::trends {

/// A weighted mean of unit vectors. It is summed in fixed point, so it is the same in any order.
class MeanVector {
 public:
  void add(std::span<const std::int8_t> vector, double weight);

  /// Empty if nothing was added.
  [[nodiscard]] std::vector<float> value() const;

 private:
  std::vector<std::int64_t> sums_;
  std::int64_t weight_ = 0;
};

struct Distances {
  double apd = 0;  ///< The average cosine distance between a use of one period and a use of the other.
  double prt = 0;  ///< The cosine distance between the two means.
};

/// Not available if either mean is empty.
Distances distances_between(const MeanVector& first, const MeanVector& second);

}  // namespace sensedrift::trends
