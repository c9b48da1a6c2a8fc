#include "encoder/cpu/smoothing.hpp"

#include <Eigen/Core>

namespace sensedrift::encoder::cpu {
namespace {

auto as_array(auto& values) { return Eigen::ArrayXf::Map(values.data(), std::ssize(values)); }

}  // namespace

void Observer::see_weights(const Matrix& weights) {
  auto peaks = as_array(weight_peaks_);
  for (std::size_t at = 0; at < weights.values.size(); at += weights.columns) {
    peaks = peaks.max(Eigen::ArrayXf::Map(&weights.values[at], peaks.size()).abs());
  }
}

void Observer::see_rows(const OperandRows& rows, std::size_t count) {
  auto peaks = as_array(peaks_);
  for (std::size_t row = 0; row < count; ++row) {
    const auto bytes =
        Eigen::ArrayX<std::uint8_t>::Map(reinterpret_cast<const std::uint8_t*>(rows.bytes.row(row)), peaks.size());
    Eigen::ArrayXf values = rows.scales[row].lowest + rows.scales[row].step * bytes.cast<float>();
    const float gain = mix(values.data(), peaks_.size());  // a second time undoes it
    values /= gain;
    peaks = peaks.max(values.abs());
    as_array(sums_) += values;
  }
  rows_ += count;
}

Smoothing Observer::smoothing() const {
  Smoothing smoothing{peaks_.size()};
  if (rows_ == 0) return smoothing;
  // The sample is small, so no column is trusted to stay far below the others.
  const auto padded = [](const auto& peaks) { return (peaks + 3 * peaks.mean() + 1e-12F).eval(); };
  as_array(smoothing.factors) = padded(as_array(weight_peaks_)).pow(0.5F) / padded(as_array(peaks_)).pow(0.8F);
  as_array(smoothing.means) = as_array(sums_) / static_cast<float>(rows_);
  return smoothing;
}

}  // namespace sensedrift::encoder::cpu
