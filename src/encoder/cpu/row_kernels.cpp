#include <cmath>

#include "encoder/cpu/kernels.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/cpu/row_kernels.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensedrift::encoder::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;

RowScale quantise(const float* values, std::size_t size, std::uint8_t* bytes) {
  const Floats d;
  const hn::Rebind<std::uint8_t, Floats> d_bytes;
  auto low = hn::LoadU(d, values);
  auto high = low;
  for (std::size_t at = 0; at < size; at += hn::Lanes(d)) {
    low = hn::Min(low, hn::LoadU(d, values + at));
    high = hn::Max(high, hn::LoadU(d, values + at));
  }
  const float lowest = hn::ReduceMin(d, low);
  const float step = (hn::ReduceMax(d, high) - lowest) / 255;
  const float inverse = step > 0 ? 1 / step : 0;
  const auto factor = hn::Set(d, inverse);
  const auto offset = hn::Set(d, 0.5F - lowest * inverse);
  const hn::RebindToSigned<Floats> d_integers;
  for (std::size_t at = 0; at < size; at += hn::Lanes(d)) {
    const auto rounded = hn::ConvertInRangeTo(d_integers, hn::MulAdd(hn::LoadU(d, values + at), factor, offset));
    hn::StoreU(hn::DemoteTo(d_bytes, rounded), d_bytes, bytes + at);
  }
  return {lowest, step};
}

void to_bfloat16(const float* values, std::size_t size, std::uint16_t* halves) {
  const Floats d;
  const hn::Rebind<hwy::bfloat16_t, Floats> d_halves;
  const hn::Rebind<std::uint16_t, Floats> d_bits;
  for (std::size_t at = 0; at < size; at += hn::Lanes(d)) {
    hn::StoreU(hn::BitCast(d_bits, hn::DemoteTo(d_halves, hn::LoadU(d, values + at))), d_bits, halves + at);
  }
}

void dequantise(const std::int32_t* products, RowScale row, WeightScales weights, const float* bias, std::size_t size,
                float* out) {
  const Floats d;
  const hn::RebindToSigned<Floats> d_integers;
  const auto step = hn::Set(d, row.step);
  const auto lowest = hn::Set(d, row.lowest);
  for (std::size_t at = 0; at < size; at += hn::Lanes(d)) {
    const auto product = hn::ConvertTo(d, hn::LoadU(d_integers, products + at));
    const auto constant = hn::MulAdd(lowest, hn::LoadU(d, weights.sums + at), hn::LoadU(d, bias + at));
    hn::StoreU(hn::MulAdd(product, hn::Mul(step, hn::LoadU(d, weights.steps + at)), constant), d, out + at);
  }
}

void add(const float* first, const float* second, std::size_t size, float* out) {
  const Floats d;
  for (std::size_t at = 0; at < size; at += hn::Lanes(d)) {
    hn::StoreU(hn::Add(hn::LoadU(d, first + at), hn::LoadU(d, second + at)), d, out + at);
  }
}

/// gelu(x) = max(x, 0) - |x| erfc(|x| / sqrt 2) / 2, with erfc as a polynomial to the power -16 (Abramowitz and
/// Stegun 7.1.28, error 3e-7). The square root is folded into the coefficients.
void gelu(float* values, std::size_t size) {
  const Floats d;
  for (std::size_t at = 0; at < size; at += hn::Lanes(d)) {
    const auto x = hn::LoadU(d, values + at);
    const auto distance = hn::Min(hn::Abs(x), hn::Set(d, 8.0F));
    auto power = hn::Set(d, 5.3829750e-6F);
    for (const float coefficient : {4.8890636e-5F, 3.8003575e-5F, 3.2776263e-3F, 2.1141006e-2F, 4.9867347e-2F, 1.0F}) {
      power = hn::MulAdd(power, distance, hn::Set(d, coefficient));
    }
    for (int squaring = 0; squaring < 4; ++squaring) power = hn::Mul(power, power);
    hn::StoreU(hn::NegMulAdd(hn::Set(d, 0.5F), hn::Div(distance, power), hn::Max(x, hn::Zero(d))), d, values + at);
  }
}

void add_and_normalise(float* values, const float* addend, const float* scale, const float* shift, float epsilon,
                       std::size_t size) {
  const Floats d;
  auto sum = hn::Zero(d);
  for (std::size_t at = 0; at < size; at += hn::Lanes(d)) {
    const auto value = hn::Add(hn::LoadU(d, values + at), hn::LoadU(d, addend + at));
    hn::StoreU(value, d, values + at);
    sum = hn::Add(sum, value);
  }
  const auto count = static_cast<float>(size);
  const auto mean = hn::Set(d, hn::ReduceSum(d, sum) / count);
  auto squares = hn::Zero(d);
  for (std::size_t at = 0; at < size; at += hn::Lanes(d)) {
    const auto deviation = hn::Sub(hn::LoadU(d, values + at), mean);
    squares = hn::MulAdd(deviation, deviation, squares);
  }
  const auto factor = hn::Set(d, 1 / std::sqrt(hn::ReduceSum(d, squares) / count + epsilon));
  for (std::size_t at = 0; at < size; at += hn::Lanes(d)) {
    const auto normal = hn::Mul(hn::Sub(hn::LoadU(d, values + at), mean), factor);
    hn::StoreU(hn::MulAdd(normal, hn::LoadU(d, scale + at), hn::LoadU(d, shift + at)), d, values + at);
  }
}

}  // namespace
}  // namespace sensedrift::encoder::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensedrift::encoder::cpu {

HWY_EXPORT(quantise);
HWY_EXPORT(to_bfloat16);
HWY_EXPORT(dequantise);
HWY_EXPORT(add);
HWY_EXPORT(gelu);
HWY_EXPORT(add_and_normalise);

RowScale quantise(const float* values, std::size_t size, std::uint8_t* bytes) {
  return HWY_DYNAMIC_DISPATCH(quantise)(values, size, bytes);
}

void to_bfloat16(const float* values, std::size_t size, std::uint16_t* halves) {
  HWY_DYNAMIC_DISPATCH(to_bfloat16)(values, size, halves);
}

void dequantise(const std::int32_t* products, RowScale row, WeightScales weights, const float* bias, std::size_t size,
                float* out) {
  HWY_DYNAMIC_DISPATCH(dequantise)(products, row, weights, bias, size, out);
}

void add(const float* first, const float* second, std::size_t size, float* out) {
  HWY_DYNAMIC_DISPATCH(add)(first, second, size, out);
}

void gelu(float* values, std::size_t size) { HWY_DYNAMIC_DISPATCH(gelu)(values, size); }

void add_and_normalise(float* values, const float* addend, const float* scale, const float* shift, float epsilon,
                       std::size_t size) {
  HWY_DYNAMIC_DISPATCH(add_and_normalise)(values, addend, scale, shift, epsilon, size);
}

}  // namespace sensedrift::encoder::cpu
#endif
