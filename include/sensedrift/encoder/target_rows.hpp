#pragma once

#include <cstdint>
#include <vector>

#include "sensedrift/encoder/encoder.hpp"

namespace sensedrift::encoder {

/// The rows of a batch that belong to a target. The last layer is computed for these alone.
struct TargetRows {
  TargetRows(const Batch& batch, Layers pooled);

  std::vector<std::int32_t> rows;    ///< In order.
  std::vector<std::int32_t> starts;  ///< Of each sentence in `rows`, and then the end.
  std::vector<RowSpan> spans;        ///< Of each target in `rows`.
  int layers;

  /// The batch's vectors, from a sum over the layers for each of `rows`.
  [[nodiscard]] std::vector<float> average(const std::vector<float>& sums) const;
};

}  // namespace sensedrift::encoder
