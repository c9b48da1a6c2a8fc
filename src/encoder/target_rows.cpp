#include "sensedrift/encoder/target_rows.hpp"

#include <algorithm>

namespace sensedrift::encoder {

TargetRows::TargetRows(const Batch& batch, Layers pooled) : layers{pooled.last - pooled.first + 1} {
  std::vector<bool> is_target(batch.pieces.size());
  for (const auto [begin, end] : batch.targets) std::fill(is_target.begin() + begin, is_target.begin() + end, true);
  std::vector<std::int32_t> before{0};
  for (std::int32_t row = 0; const bool is_one : is_target) {
    if (is_one) rows.push_back(row);
    before.push_back(static_cast<std::int32_t>(rows.size()));
    ++row;
  }
  const auto rank = [&](std::int32_t row) { return before[static_cast<std::size_t>(row)]; };
  for (const auto start : batch.starts) starts.push_back(rank(start));
  for (const auto [begin, end] : batch.targets) spans.push_back({rank(begin), rank(end)});
}

std::vector<float> TargetRows::average(const std::vector<float>& sums) const {
  const auto width = sums.size() / rows.size();
  std::vector<float> vectors(spans.size() * width);
  auto* vector = vectors.data();
  for (const auto [begin, end] : spans) {
    const float share = 1.0F / static_cast<float>((end - begin) * layers);
    for (auto row = begin; row < end; ++row) {
      const float* sum = &sums[static_cast<std::size_t>(row) * width];
      for (std::size_t column = 0; column < width; ++column) vector[column] += share * sum[column];
    }
    vector += width;
  }
  return vectors;
}

}  // namespace sensedrift::encoder
