#include "sensedrift/encoder/target_rows.hpp"

#include <algorithm>

namespace sensedrift::encoder {
namespace {

std::size_t rank_among(const std::vector<std::int32_t>& rows, std::int32_t row) {
  return static_cast<std::size_t>(std::ranges::lower_bound(rows, row) - rows.begin());
}

}  // namespace

TargetRows::TargetRows(const Batch& batch) {
  for (const auto [begin, end] : batch.targets) {
    for (auto row = begin; row < end; ++row) rows.push_back(row);
  }
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  for (const auto start : batch.starts) starts.push_back(static_cast<std::int32_t>(rank_among(rows, start)));
}

std::vector<float> TargetRows::average(const Batch& batch, const std::vector<float>& sums, int layers) const {
  const auto width = sums.size() / rows.size();
  std::vector<float> vectors(batch.targets.size() * width);
  auto* vector = vectors.data();
  for (const auto [begin, end] : batch.targets) {
    const float share = 1.0F / static_cast<float>((end - begin) * layers);
    for (auto row = rank_among(rows, begin), last = rank_among(rows, end); row < last; ++row) {
      for (std::size_t column = 0; column < width; ++column) vector[column] += share * sums[row * width + column];
    }
    vector += width;
  }
  return vectors;
}

}  // namespace sensedrift::encoder
