#include <algorithm>
#include <array>
#include <cmath>

#include "encoder/cpu/kernels.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/cpu/attention.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensedrift::encoder::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;

/// Eight sums in flight keep two multiply-add units busy.
constexpr std::size_t block_rows = 8;
using Factors = std::array<float, block_rows>;

template <class Number>
struct Strided {
  Number* data;
  std::size_t stride;
};

/// Eight rows of `left` times `right`, each row then times its factor.
HWY_INLINE void multiply(Strided<const float> left, Strided<const float> right, std::size_t depth, std::size_t columns,
                         const Factors& factors, Strided<float> out) {
  const Floats d;
  for (std::size_t column = 0; column < columns; column += hn::Lanes(d)) {
    std::array<hn::Vec<Floats>, block_rows> sums;
    for (auto& sum : sums) sum = hn::Zero(d);
    for (std::size_t step = 0; step < depth; ++step) {
      const auto across = hn::LoadU(d, right.data + step * right.stride + column);
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < block_rows; ++row) {
        sums[row] = hn::MulAdd(hn::Set(d, left.data[row * left.stride + step]), across, sums[row]);
      }
    }
    HWY_UNROLL(8)
    for (std::size_t row = 0; row < block_rows; ++row) {
      hn::StoreU(hn::Mul(sums[row], hn::Set(d, factors[row])), d, out.data + row * out.stride + column);
    }
  }
}

/// In tiles of four by four. `rows` may overrun by three.
HWY_INLINE void transpose(Strided<const float> from, std::size_t rows, std::size_t columns, Strided<float> to) {
  const hn::FixedTag<float, 4> d;
  const hn::Repartition<std::uint64_t, decltype(d)> d_pairs;
  for (std::size_t row = 0; row < rows; row += 4) {
    for (std::size_t column = 0; column < columns; column += 4) {
      const float* in = from.data + row * from.stride + column;
      const auto a = hn::LoadU(d, in);
      const auto b = hn::LoadU(d, in + from.stride);
      const auto c = hn::LoadU(d, in + 2 * from.stride);
      const auto e = hn::LoadU(d, in + 3 * from.stride);
      const auto ab_low = hn::BitCast(d_pairs, hn::InterleaveLower(d, a, b));
      const auto ab_high = hn::BitCast(d_pairs, hn::InterleaveUpper(d, a, b));
      const auto ce_low = hn::BitCast(d_pairs, hn::InterleaveLower(d, c, e));
      const auto ce_high = hn::BitCast(d_pairs, hn::InterleaveUpper(d, c, e));
      float* out = to.data + column * to.stride + row;
      hn::StoreU(hn::BitCast(d, hn::InterleaveLower(d_pairs, ab_low, ce_low)), d, out);
      hn::StoreU(hn::BitCast(d, hn::InterleaveUpper(d_pairs, ab_low, ce_low)), d, out + to.stride);
      hn::StoreU(hn::BitCast(d, hn::InterleaveLower(d_pairs, ab_high, ce_high)), d, out + 2 * to.stride);
      hn::StoreU(hn::BitCast(d, hn::InterleaveUpper(d_pairs, ab_high, ce_high)), d, out + 3 * to.stride);
    }
  }
}

/// Turns scores into weights that do not sum to 1 yet, and returns the factor that makes them.
HWY_INLINE float exponentiate(float* scores, std::size_t count) {
  const Floats d;
  auto high = hn::Set(d, scores[0]);
  for (std::size_t at = 0; at < count; at += hn::Lanes(d)) {
    high = hn::Max(high, hn::IfThenElse(hn::FirstN(d, count - at), hn::LoadU(d, scores + at), high));
  }
  high = hn::MaxOfLanes(d, high);
  const auto floor = hn::Set(d, -60.0F);  // lower ones would be denormal in the product, which is slow
  auto sum = hn::Zero(d);
  for (std::size_t at = 0; at < count; at += hn::Lanes(d)) {
    const auto exponent = hn::Max(hn::Sub(hn::LoadU(d, scores + at), high), floor);
    const auto weight = hn::IfThenElseZero(hn::FirstN(d, count - at), hn::Exp(d, exponent));
    hn::StoreU(weight, d, scores + at);
    sum = hn::Add(sum, weight);
  }
  return 1 / hn::ReduceSum(d, sum);
}

void attend(const Attention& sentence) {
  const auto& [queries, keys, values, out, stride, query_count, key_count, heads, head_width, scratch] = sentence;
  const auto padded = (key_count + 15) / 16 * 16;
  float* const transposed = scratch;
  float* const scores = scratch + head_width * padded;
  Factors scales;
  scales.fill(1 / std::sqrt(static_cast<float>(head_width)));
  for (std::size_t head = 0; head < heads * head_width; head += head_width) {
    transpose({keys + head, stride}, key_count, head_width, {transposed, padded});
    for (std::size_t query = 0; query < query_count; query += block_rows) {
      const auto at = query * stride + head;
      multiply({queries + at, stride}, {transposed, padded}, head_width, key_count, scales, {scores, padded});
      Factors factors{};
      for (std::size_t row = 0; row < std::min(block_rows, query_count - query); ++row) {
        factors[row] = exponentiate(scores + row * padded, key_count);
      }
      multiply({scores, padded}, {values + head, stride}, key_count, head_width, factors, {out + at, stride});
    }
  }
}

}  // namespace
}  // namespace sensedrift::encoder::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensedrift::encoder::cpu {

HWY_EXPORT(attend);

void attend(const Attention& sentence) { HWY_DYNAMIC_DISPATCH(attend)(sentence); }

}  // namespace sensedrift::encoder::cpu
#endif
