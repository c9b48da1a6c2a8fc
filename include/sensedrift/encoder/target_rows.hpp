#pragma once

#include <cstdint>
#include <vector>

#include "sensedrift/encoder/encoder.hpp"

namespace sensedrift::encoder {

/// The rows of a batch that belong to a target. The last layer is computed for these alone.
struct TargetRows {
  explicit TargetRows(const Batch& batch);

  std::vector<std::int32_t> rows;    ///< In order.
  std::vector<std::int32_t> starts;  ///< Of each sentence in `rows`, and then the end.

  /// The batch's vectors, from a sum over `layers` layers for each of `rows`.
  [[nodiscard]] std::vector<float> average(const Batch& batch, const std::vector<float>& sums, int layers) const;
};

}  // namespace sensedrift::encoder
