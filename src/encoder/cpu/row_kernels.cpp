
#include <array>
#include <cmath>

#include "encoder/cpu/kernels.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/cpu/row_kernels.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// clang-format on

// For lambdas, which GCC would leave as calls.
#undef IN_KERNEL
#define IN_KERNEL HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace sensedrift::encoder::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
using config::Precision;

constexpr Floats d;
constexpr hn::RebindToSigned<Floats> d_integers;
constexpr std::size_t lanes = hn::MaxLanes(d);

template <bool AreIntegers>
struct ProductRow {
  Products all;
  std::size_t row;
  RowScale scale = AreIntegers ? all.scales[row] : RowScale{};

  HWY_INLINE Vector operator()(std::size_t at) const {
    const float* sums = all.sums + row * all.width + at;
    const auto bias = hn::LoadU(d, all.bias + at);
    if constexpr (!AreIntegers) return hn::Add(hn::LoadU(d, sums), bias);
    const auto product = hn::Mul(hn::ConvertTo(d, hn::BitCast(d_integers, hn::LoadU(d, sums))), hn::Set(d, scale.step));
    const auto in_steps = hn::MulAdd(hn::Set(d, scale.lowest), hn::LoadU(d, all.weight_sums + at), product);
    return hn::MulAdd(in_steps, hn::LoadU(d, all.weight_steps + at), bias);
  }
};

HWY_INLINE void for_each_row(const Products& products, const auto& visit) {
  for (std::size_t row = 0; row < products.rows; ++row) {
    if (products.scales != nullptr) {
      visit(row, ProductRow<true>{products, row});
    } else {
      visit(row, ProductRow<false>{products, row});
    }
  }
}

constexpr std::size_t mixed_columns = 8;
constexpr std::size_t mixed_gap = 16;  // between them; no vector is longer, so that all CPUs mix alike

bool is_mixed(std::size_t width) { return width % (mixed_columns * mixed_gap) == 0; }

/// Hands `take` each vector of a row that is mixed as `mix` says.
HWY_INLINE void mix_vectors(auto value_at, std::size_t width, const auto& take) {
  if (!is_mixed(width)) {
    for (std::size_t at = 0; at < width; at += lanes) take(value_at(at), at);
    return;
  }
  for (std::size_t number = 0; number < width / mixed_columns; number += lanes) {
    const auto first = number / mixed_gap * mixed_gap * mixed_columns + number % mixed_gap;
    std::array<Vector, mixed_columns> values;
    HWY_UNROLL(8)
    for (std::size_t at = 0; at < mixed_columns; ++at) values[at] = value_at(first + at * mixed_gap);
    HWY_UNROLL(3)
    for (std::size_t round = 0; round < 3; ++round) {
      const auto before = values;
      HWY_UNROLL(4)
      for (std::size_t pair = 0; pair < mixed_columns / 2; ++pair) {
        values[pair] = hn::Add(before[2 * pair], before[2 * pair + 1]);
        values[pair + mixed_columns / 2] = hn::Sub(before[2 * pair], before[2 * pair + 1]);
      }
    }
    HWY_UNROLL(8)
    for (std::size_t at = 0; at < mixed_columns; ++at) take(values[at], first + at * mixed_gap);
  }
}

float mix(float* row, std::size_t width) {
  mix_vectors([row](std::size_t at) IN_KERNEL { return hn::LoadU(d, row + at); }, width,
              [row](Vector value, std::size_t at) IN_KERNEL { hn::StoreU(value, d, row + at); });
  return is_mixed(width) ? mixed_columns : 1;
}

struct Rounder {
  const float* values;
  Vector factor;
  Vector offset;

  HWY_INLINE auto operator()(std::size_t at) const {
    return hn::ConvertInRangeTo(d_integers, hn::MulAdd(hn::LoadU(d, values + at), factor, offset));
  }
};

HWY_INLINE RowScale quantise(auto value_at, std::size_t width, const float* factors, float* scratch,
                             std::uint8_t* bytes) {
  auto low = hn::Set(d, hwy::HighestValue<float>());
  auto high = hn::Neg(low);
  mix_vectors([=](std::size_t at) IN_KERNEL { return hn::Mul(value_at(at), hn::LoadU(d, factors + at)); }, width,
              [&, scratch](Vector value, std::size_t at) IN_KERNEL {
                hn::StoreU(value, d, scratch + at);
                low = hn::Min(low, value);
                high = hn::Max(high, value);
              });
  const float lowest = hn::ReduceMin(d, low);
  const float step = (hn::ReduceMax(d, high) - lowest) / 255;
  const float inverse = step > 0 ? 1 / step : 0;
  const Rounder rounded{scratch, hn::Set(d, inverse), hn::Set(d, 0.5F - lowest * inverse)};
  const hn::Repartition<std::int16_t, Floats> d_shorts;
  const hn::Repartition<std::uint8_t, Floats> d_bytes;
  std::size_t at = 0;
  for (; at + 4 * lanes <= width; at += 4 * lanes) {
    const auto first = hn::OrderedDemote2To(d_shorts, rounded(at), rounded(at + lanes));
    const auto second = hn::OrderedDemote2To(d_shorts, rounded(at + 2 * lanes), rounded(at + 3 * lanes));
    __builtin_prefetch(bytes + width + at);
    hn::StoreU(hn::OrderedDemote2To(d_bytes, first, second), d_bytes, bytes + at);
  }
  const hn::Rebind<std::uint8_t, Floats> d_few;
  for (; at < width; at += lanes) hn::StoreU(hn::DemoteTo(d_few, rounded(at)), d_few, bytes + at);
  return {lowest, step};
}

/// Calls `value_at` once for each vector of the row.
HWY_INLINE void store_row(auto value_at, std::size_t width, const OperandRows& out, std::size_t row) {
  void* bytes = out.bytes.row(row);
  const auto* later = out.bytes.row(row + 3);
  if (out.precision == Precision::int8) {
    out.scales[row] = quantise(value_at, width, out.factors, out.scratch, static_cast<std::uint8_t*>(bytes));
  } else if (out.precision == Precision::bf16) {
    const hn::Rebind<hwy::bfloat16_t, Floats> d_halves;
    for (std::size_t at = 0; at < width; at += lanes) {
      __builtin_prefetch(later + 2 * at);
      hn::StoreU(hn::DemoteTo(d_halves, value_at(at)), d_halves, static_cast<hwy::bfloat16_t*>(bytes) + at);
    }
  } else {
    for (std::size_t at = 0; at < width; at += lanes) hn::StoreU(value_at(at), d, static_cast<float*>(bytes) + at);
  }
}

void to_operand(Strided<const float> values, std::size_t rows, std::size_t width, const OperandRows& out) {
  for (std::size_t row = 0; row < rows; ++row) {
    store_row([own = values.row(row)](std::size_t at) IN_KERNEL { return hn::LoadU(d, own + at); }, width, out, row);
  }
}

void finish(const Products& products, const OperandRows& out) {
  for_each_row(products,
               [&](std::size_t row, auto product) IN_KERNEL { store_row(product, products.width, out, row); });
}

HWY_INLINE Vector polynomial(Vector x, float highest, auto... lower) {
  auto sum = hn::Set(d, highest);
  ((sum = hn::MulAdd(sum, x, hn::Set(d, lower))), ...);
  return sum;
}

/// gelu(x) = max(x, 0) - |x| Q(|x|), where Q is the normal distribution's tail.
template <bool IsRough>
HWY_INLINE Vector gelu_of(Vector x) {
  const auto distance = hn::Min(hn::Abs(x), hn::Set(d, IsRough ? 4.0F : 8.0F));
  // The rough one is fitted to 4e-4, far less than a step of 8 bits. The other is Abramowitz and Stegun's 26.2.19.
  auto tail = IsRough ? polynomial(distance, 0.012289365F, -0.052114152F, -0.17205028F, 0.84273752F)
                      : polynomial(distance, 5.3829750e-6F, 4.8890636e-5F, 3.8003575e-5F, 3.2776263e-3F, 2.1141006e-2F,
                                   4.9867347e-2F, 1.0F);
  for (int squaring = 0; squaring < (IsRough ? 2 : 4); ++squaring) tail = hn::Mul(tail, tail);
  return hn::NegMulAdd(distance, IsRough ? tail : hn::Div(hn::Set(d, 0.5F), tail), hn::Max(x, hn::Zero(d)));
}

void gelu(const Products& products, const OperandRows& out) {
  for_each_row(products, [&]<bool AreIntegers>(std::size_t row, ProductRow<AreIntegers> product) IN_KERNEL {
    store_row([product](std::size_t at) IN_KERNEL { return gelu_of<AreIntegers>(product(at)); }, products.width, out,
              row);
  });
}

void add_and_normalise(const Products& products, Strided<float> values, const Normalisation& norm,
                       const OperandRows& out) {
  const auto width = products.width;
  for_each_row(products, [&](std::size_t row, auto product) IN_KERNEL {
    float* own = values.row(row);
    const float* later = values.row(row + 2);  // comes from far away, half in each pass
    auto sum = hn::Zero(d);
    auto squares = hn::Zero(d);
    for (std::size_t at = 0; at < width; at += lanes) {
      __builtin_prefetch(later + at / 2);
      const auto value = hn::Add(hn::LoadU(d, own + at), product(at));
      hn::StoreU(value, d, own + at);
      sum = hn::Add(sum, value);
      squares = hn::Add(squares, hn::Mul(value, value));
    }
    // The mean is small beside the spread, so little is lost by taking both in one pass.
    const float mean = hn::ReduceSum(d, sum) / static_cast<float>(width);
    const float variance = std::max(hn::ReduceSum(d, squares) / static_cast<float>(width) - mean * mean, 0.0F);
    const float factor = 1 / std::sqrt(variance + norm.epsilon);
    const auto value_at = [=](std::size_t at) IN_KERNEL {
      __builtin_prefetch(later + (width + at) / 2);
      const auto normal = hn::MulAdd(hn::LoadU(d, own + at), hn::Set(d, factor), hn::Set(d, -mean * factor));
      const auto value = hn::MulAdd(normal, hn::LoadU(d, norm.scale + at), hn::LoadU(d, norm.shift + at));
      hn::StoreU(value, d, own + at);
      return value;
    };
    store_row(value_at, width, out, row);
  });
}

void add(const float* addend, std::size_t width, float* sum) {
  for (std::size_t at = 0; at < width; at += lanes) {
    hn::StoreU(hn::Add(hn::LoadU(d, addend + at), hn::LoadU(d, sum + at)), d, sum + at);
  }
}

float dot(const float* first, const float* second, std::size_t width) {
  auto sum = hn::Zero(d);
  for (std::size_t at = 0; at < width; at += lanes) {
    sum = hn::Add(sum, hn::Mul(hn::LoadU(d, first + at), hn::LoadU(d, second + at)));
  }
  return hn::ReduceSum(d, sum);
}

}  // namespace
}  // namespace sensedrift::encoder::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensedrift::encoder::cpu {

HWY_EXPORT(mix);
HWY_EXPORT(to_operand);
HWY_EXPORT(finish);
HWY_EXPORT(gelu);
HWY_EXPORT(add_and_normalise);
HWY_EXPORT(add);
HWY_EXPORT(dot);

void avoid_avx512() { hwy::DisableTargets(HWY_AVX2 - 1); }  // better targets have lower bits

void to_operand(Strided<const float> values, std::size_t rows, std::size_t width, const OperandRows& out) {
  HWY_DYNAMIC_DISPATCH(to_operand)(values, rows, width, out);
}

float mix(float* row, std::size_t width) { return HWY_DYNAMIC_DISPATCH(mix)(row, width); }

void finish(const Products& products, const OperandRows& out) { HWY_DYNAMIC_DISPATCH(finish)(products, out); }

void gelu(const Products& products, const OperandRows& out) { HWY_DYNAMIC_DISPATCH(gelu)(products, out); }

void add_and_normalise(const Products& products, Strided<float> values, const Normalisation& norm,
                       const OperandRows& out) {
  HWY_DYNAMIC_DISPATCH(add_and_normalise)(products, values, norm, out);
}

void add(const float* addend, std::size_t width, float* sum) { HWY_DYNAMIC_DISPATCH(add)(addend, width, sum); }

float dot(const float* first, const float* second, std::size_t width) {
  return HWY_DYNAMIC_DISPATCH(dot)(first, second, width);
}

}  // namespace sensedrift::encoder::cpu
#endif
