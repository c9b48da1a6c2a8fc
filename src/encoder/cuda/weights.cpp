#include "encoder/cuda/weights.hpp"

namespace sensedrift::encoder::cuda {
namespace {

using config::Precision;

at::Tensor view_of(const Matrix& matrix) {
  return cuda::view_of(std::span{matrix.values}).view({static_cast<std::int64_t>(matrix.rows), -1});
}

/// Converted on the host, so that no kernel is still at work on it when another stream reads it.
at::Tensor converted(const at::Tensor& floats, const Weights& weights) {
  return floats.to(weights.type(), /*non_blocking=*/false, /*copy=*/true).to(weights.device);
}

}  // namespace

Element Weights::element() const {
  if (precision == Precision::fp32) return Element::fp32;
  return precision == Precision::bf16 ? Element::bf16 : Element::fp16;
}

at::ScalarType Weights::type() const {
  return std::array{at::kFloat, at::kHalf, at::kBFloat16}.at(static_cast<std::size_t>(element()));
}

Weights::Table Weights::table(const Matrix& matrix) const { return converted(view_of(matrix), *this); }

Weights::Norm Weights::norm(const std::vector<float>& scale, const std::vector<float>& shift) const {
  return {converted(cuda::view_of(std::span{scale}), *this), converted(cuda::view_of(std::span{shift}), *this)};
}

Weights::Linear Weights::linear(const Matrix& weights, const std::vector<float>& bias, std::size_t input) const {
  const auto own_bias = converted(cuda::view_of(std::span{bias}), *this);
  if (!in_fp8(input)) return {table(weights), own_bias};
  constexpr float largest_fp8 = 448;
  const auto floats = view_of(weights);
  const float factor = std::max(floats.abs().max().item<float>(), 1e-30F) / largest_fp8;
  return {floats.div(factor).to(at::kFloat8_e4m3fn).view(at::kByte).to(device), own_bias, factor, true};
}

Weights::Gauge Weights::gauge(encoder::Gauge gauge) const {
  Gauge own{{},
            upload(gauge.mean, device),
            upload(gauge.scale, device),
            upload(gauge.common, device),
            upload(gauge.rows, device)};
  own.on_host = std::move(gauge);
  return own;
}

}  // namespace sensedrift::encoder::cuda
