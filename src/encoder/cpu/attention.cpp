// Each lane of a vector is a query. So the softmax needs no sum across lanes, and no lane depends on another.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "encoder/cpu/kernels.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/cpu/attention.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensedrift::encoder::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;

constexpr Floats d;
constexpr hn::RebindToUnsigned<Floats> d_bits;
constexpr std::size_t lanes = hn::MaxLanes(d);
constexpr std::size_t block_queries = 2 * lanes;
/// Times two vectors, as many sums as the registers hold.
constexpr std::size_t tile_rows = lanes == 16 ? 8 : 4;
/// Intel's CPUs have the instruction too, but it is no faster there.
constexpr bool pairs_are_fast = HWY_TARGET == HWY_AVX3_ZEN4 && HWY_NATIVE_DOT_BF16;

template <bool InPairs>
HWY_INLINE Vector multiply_add(Vector left, Vector right, Vector sum) {
  if constexpr (!InPairs) return hn::MulAdd(left, right, sum);
  const hn::Repartition<hwy::bfloat16_t, Floats> d_halves;
  auto unused = hn::Zero(d);
  return hn::ReorderWidenMulAccumulate(d, hn::BitCast(d_halves, left), hn::BitCast(d_halves, right), sum, unused);
}

/// A matrix that is read one number at a time, so it may lie either way.
struct Left {
  const float* data;
  std::size_t row_stride;
  std::size_t step_stride;
};

/// `rows` of `left` times so many vectors of `right`, each row then times its factor if there are any.
template <bool InPairs, std::size_t Vectors>
HWY_NOINLINE void multiply(Left left, std::size_t rows, Strided<const float> right, std::size_t depth,
                           const float* factors, Strided<float> out) {
  for (std::size_t first = 0; first < rows; first += tile_rows) {
    std::array<Vector, tile_rows * Vectors> sums;
    HWY_UNROLL(16)
    for (auto& sum : sums) sum = hn::Zero(d);
    const float* column = left.data + first * left.row_stride;
    for (std::size_t step = 0; step < depth; ++step, column += left.step_stride) {
      HWY_UNROLL(16)
      for (std::size_t at = 0; at < sums.size(); ++at) {
        sums[at] = multiply_add<InPairs>(hn::Set(d, column[at / Vectors * left.row_stride]),
                                         hn::LoadU(d, right.row(step) + at % Vectors * lanes), sums[at]);
      }
    }
    HWY_UNROLL(16)
    for (std::size_t at = 0; at < sums.size(); ++at) {
      const auto row = first + at / Vectors;
      hn::StoreU(factors == nullptr ? sums[at] : hn::Mul(sums[at], hn::Set(d, factors[row])), d,
                 out.row(row) + at % Vectors * lanes);
    }
  }
}

template <bool InPairs>
HWY_INLINE void multiply(Left left, std::size_t rows, Strided<const float> right, std::size_t depth,
                         std::size_t columns, const float* factors, Strided<float> out) {
  for (std::size_t column = 0; column < columns; column += 2 * lanes) {
    (columns - column > lanes ? multiply<InPairs, 2> : multiply<InPairs, 1>)(left, rows, right.from(0, column), depth,
                                                                             factors, out.from(0, column));
  }
}

/// In tiles of four by four. `rows` may overrun by three.
HWY_INLINE void transpose(Strided<const float> from, std::size_t rows, std::size_t columns, Strided<float> to) {
  const hn::FixedTag<float, 4> d_four;
  const hn::Repartition<std::uint64_t, decltype(d_four)> d_pairs;
  for (std::size_t row = 0; row < rows; row += 4) {
    for (std::size_t column = 0; column < columns; column += 4) {
      const auto in = from.from(row, column);
      const auto a = hn::LoadU(d_four, in.row(0));
      const auto b = hn::LoadU(d_four, in.row(1));
      const auto c = hn::LoadU(d_four, in.row(2));
      const auto e = hn::LoadU(d_four, in.row(3));
      const auto ab_low = hn::BitCast(d_pairs, hn::InterleaveLower(d_four, a, b));
      const auto ab_high = hn::BitCast(d_pairs, hn::InterleaveUpper(d_four, a, b));
      const auto ce_low = hn::BitCast(d_pairs, hn::InterleaveLower(d_four, c, e));
      const auto ce_high = hn::BitCast(d_pairs, hn::InterleaveUpper(d_four, c, e));
      float* out = to.row(column) + row;
      hn::StoreU(hn::BitCast(d_four, hn::InterleaveLower(d_pairs, ab_low, ce_low)), d_four, out);
      hn::StoreU(hn::BitCast(d_four, hn::InterleaveUpper(d_pairs, ab_low, ce_low)), d_four, out + to.stride);
      hn::StoreU(hn::BitCast(d_four, hn::InterleaveLower(d_pairs, ab_high, ce_high)), d_four, out + 2 * to.stride);
      hn::StoreU(hn::BitCast(d_four, hn::InterleaveUpper(d_pairs, ab_high, ce_high)), d_four, out + 3 * to.stride);
    }
  }
}

/// From pairs of neighbouring columns to pairs of neighbouring rows.
[[maybe_unused]] HWY_INLINE void pair_rows(Strided<const float> from, std::size_t rows, Strided<float> to) {
  const hn::Rebind<std::uint16_t, Floats> d_halves;
  for (std::size_t row = 0; row < rows; row += 2) {
    for (std::size_t column = 0; column < to.stride; column += lanes) {
      const auto widened = [&](std::size_t own) HWY_ATTR {
        return hn::PromoteTo(d_bits,
                             hn::LoadU(d_halves, reinterpret_cast<const std::uint16_t*>(from.row(own)) + column));
      };
      hn::StoreU(hn::BitCast(d, hn::Or(widened(row), hn::ShiftLeft<16>(widened(row + 1)))), d,
                 to.row(row / 2) + column);
    }
  }
}

/// 2 to the power of x <= 0, to 3e-6.
HWY_INLINE Vector power_of_two(Vector x) {
  x = hn::Max(x, hn::Set(d, -80.0F));              // lower ones would be denormal in the product, which is slow
  const auto rounder = hn::Set(d, 12'582'912.0F);  // adding it leaves the nearest whole number in the lowest bits
  const auto whole = hn::Add(x, rounder);
  const auto rest = hn::Sub(x, hn::Sub(whole, rounder));
  auto power = hn::Set(d, 1.3333558e-3F);
  for (const float coefficient : {9.6181291e-3F, 5.5504109e-2F, 0.24022651F, std::numbers::ln2_v<float>, 1.0F}) {
    power = hn::MulAdd(power, rest, hn::Set(d, coefficient));
  }
  return hn::BitCast(d, hn::Add(hn::BitCast(d_bits, power), hn::ShiftLeft<23>(hn::BitCast(d_bits, whole))));
}

/// Turns one vector of scores for each key into weights, and returns the factors that make them sum to 1.
template <bool InPairs>
HWY_INLINE Vector exponentiate(Strided<float> scores, std::size_t keys, float scale) {
  auto high = hn::LoadU(d, scores.data);
  for (std::size_t key = 1; key < keys; ++key) high = hn::Max(high, hn::LoadU(d, scores.row(key)));
  const auto weight_of = [&](std::size_t key) HWY_ATTR {
    return power_of_two(hn::Mul(hn::Sub(hn::LoadU(d, scores.row(key)), high), hn::Set(d, scale)));
  };
  auto sum = hn::Zero(d);
  for (std::size_t key = 0; key < keys; key += InPairs ? 2 : 1) {
    auto weights = weight_of(key);
    if constexpr (InPairs) {
      // Cut to bf16 before they are summed, so that the cut cancels out.
      const auto upper = hn::BitCast(d, hn::Set(d_bits, 0xFFFF'0000U));
      const auto second = key + 1 < keys ? hn::And(weight_of(key + 1), upper) : hn::Zero(d);
      sum = hn::Add(sum, hn::Add(hn::And(weights, upper), second));
      weights = hn::Or(second, hn::BitCast(d, hn::ShiftRight<16>(hn::BitCast(d_bits, weights))));
    } else {
      sum = hn::Add(sum, weights);
    }
    hn::StoreU(weights, d, scores.row(InPairs ? key / 2 : key));
  }
  return hn::Div(hn::Set(d, 1.0F), sum);
}

template <bool InPairs>
void attend_in(const Attention& sentence) {
  const auto& [in_pairs, queries, keys, values, out, stride, query_count, key_count, heads, head_width, scratch] =
      sentence;
  constexpr std::size_t packing = InPairs ? 2 : 1;
  const auto depth = head_width / packing;
  const Strided<float> transposed{scratch, block_queries};
  const auto scores = transposed.from(depth);
  const Strided<float> paired{scores.row(key_count + tile_rows), head_width};
  const float scale = std::numbers::log2e_v<float> / std::sqrt(static_cast<float>(head_width));
  for (std::size_t head = 0; head < heads; ++head) {
    Strided<const float> own_values{values + head * depth, stride};
    if constexpr (InPairs) {
      pair_rows(own_values, key_count, paired);
      own_values = {paired.data, paired.stride};
    }
    for (std::size_t first = 0; first < query_count; first += block_queries) {
      const auto count = std::min(block_queries, query_count - first);
      transpose({queries + first * stride + head * depth, stride}, count, depth, transposed);
      multiply<InPairs>({keys + head * depth, stride, 1}, key_count, {transposed.data, block_queries}, depth, count,
                        nullptr, scores);
      std::array<float, block_queries> factors{};
      for (std::size_t query = 0; query < count; query += lanes) {
        hn::StoreU(exponentiate<InPairs>(scores.from(0, query), key_count, scale), d, &factors[query]);
      }
      multiply<InPairs>({scores.data, 1, block_queries}, count, own_values, (key_count + packing - 1) / packing,
                        head_width, factors.data(), {out + first * stride + head * head_width, stride});
    }
  }
}

bool has_fast_pairs() { return pairs_are_fast; }

void attend(const Attention& sentence) {
  if (sentence.in_pairs) {
    attend_in<pairs_are_fast>(sentence);
  } else {
    attend_in<false>(sentence);
  }
}

}  // namespace
}  // namespace sensedrift::encoder::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensedrift::encoder::cpu {

HWY_EXPORT(has_fast_pairs);
HWY_EXPORT(attend);

bool has_fast_pairs() { return HWY_DYNAMIC_DISPATCH(has_fast_pairs)(); }

void attend(const Attention& sentence) { HWY_DYNAMIC_DISPATCH(attend)(sentence); }

}  // namespace sensedrift::encoder::cpu
#endif
