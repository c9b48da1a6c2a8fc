#include "spaces/steps.hpp"

#include <algorithm>
#include <array>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spaces/steps.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/cache_control.h>
#include <hwy/contrib/math/math-inl.h>

// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensedrift::spaces::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, line> d;
constexpr hn::FixedTag<float, tile_words> d_tile;
constexpr std::size_t lanes = hn::MaxLanes(d);
using Vector = hn::Vec<decltype(d)>;
using Inputs = std::array<float*, tile_words>;

template <class Tag>
HWY_INLINE hn::Vec<decltype(d_tile)> sum_of_blocks(Tag /*tag*/, hn::Vec<Tag> vector) {
  if constexpr (hn::MaxLanes(Tag{}) == tile_words) {
    return vector;
  } else {
    const hn::Half<Tag> half;
    return sum_of_blocks(half, hn::Add(hn::LowerHalf(half, vector), hn::UpperHalf(half, vector)));
  }
}

/// The sum of each of four vectors.
HWY_INLINE void store_sums(Vector a, Vector b, Vector c, Vector e, float* out) {
  const auto fold = [](Vector first, Vector second) HWY_ATTR {
    return hn::Add(hn::InterleaveLower(d, first, second), hn::InterleaveUpper(d, first, second));
  };
  hn::StoreU(sum_of_blocks(d, fold(fold(a, c), fold(b, e))), d_tile, out);
}

HWY_INLINE void add_row(float* HWY_RESTRICT sum, const float* HWY_RESTRICT row, float factor, std::size_t width) {
  for (std::size_t at = 0; at < width; at += lanes) {
    hn::Store(hn::MulAdd(hn::Set(d, factor), hn::Load(d, row + at), hn::Load(d, sum + at)), d, sum + at);
  }
}

/// Where the inputs of a tile are. With `gradients`, where their steps go.
HWY_INLINE Inputs inputs_of(Stripe& stripe, const Batch& batch, std::size_t tile, bool gradients) {
  Inputs inputs;
  for (std::size_t input = tile * tile_words; auto& row : inputs) {
    row = stripe.means.empty() ? &stripe.words[batch.bag_words[input] * stripe.width]
                               : &stripe.means[(2 * input + (gradients ? 1 : 0)) * stripe.width];
    ++input;
  }
  return inputs;
}

HWY_INLINE void multiply(const Inputs& inputs, const float* first, const float* second, std::size_t begin,
                         std::size_t end, float* out) {
  std::array<Vector, 2 * tile_words> sums;
#pragma GCC unroll 8
  for (auto& sum : sums) sum = hn::Zero(d);
  for (auto at = begin; at < end; at += lanes) {
    const auto one = hn::Load(d, first + at), other = hn::Load(d, second + at);
#pragma GCC unroll 4
    for (std::size_t input = 0; input < tile_words; ++input) {
      const auto own = hn::Load(d, inputs[input] + at);
      sums[input] = hn::MulAdd(own, one, sums[input]);
      sums[tile_words + input] = hn::MulAdd(own, other, sums[tile_words + input]);
    }
  }
  store_sums(sums[0], sums[1], sums[2], sums[3], out);
  store_sums(sums[4], sums[5], sums[6], sums[7], out + tile_words);
}

/// Moves the contexts along the inputs and the inputs along the contexts, in one vector's worth of dimensions.
HWY_INLINE void pull_tile(const Inputs& inputs, const Inputs& gradients, std::span<float* const> contexts,
                          const float* pulls, std::size_t at) {
  std::array<Vector, tile_words> own, steps;
#pragma GCC unroll 4
  for (std::size_t input = 0; input < tile_words; ++input) {
    own[input] = hn::Load(d, inputs[input] + at);
    steps[input] = hn::Zero(d);
  }
  for (float* context : contexts) {
    const auto before = hn::Load(d, context + at);
    auto after = before;
#pragma GCC unroll 4
    for (std::size_t input = 0; input < tile_words; ++input) {
      const auto amount = hn::Set(d, *pulls++);
      steps[input] = hn::MulAdd(amount, before, steps[input]);
      after = hn::MulAdd(amount, own[input], after);
    }
    hn::Store(after, d, context + at);
  }
#pragma GCC unroll 4
  for (std::size_t input = 0; input < tile_words; ++input) {
    hn::Store(hn::Add(hn::Load(d, gradients[input] + at), steps[input]), d, gradients[input] + at);
  }
}

}  // namespace

void take_products(Stripe& stripe, const Batch& batch, float* parts, std::size_t stride) {
  const auto width = stripe.width;
  for (std::size_t input = 0; !stripe.means.empty() && input < batch.bag_ends.size(); ++input) {
    float* mean = &stripe.means[2 * input * width];
    std::fill_n(mean, 2 * width, 0.F);
    const auto bag = batch.bag(input);
    for (const auto word : bag) add_row(mean, &stripe.words[word * width], 1 / static_cast<float>(bag.size()), width);
  }
  for (std::size_t tile = 0, column = 0; tile < batch.column_ends.size(); ++tile) {
    const auto inputs = inputs_of(stripe, batch, tile, false);
    for (; column < batch.column_ends[tile]; column += 2) {
      const float* first = &stripe.contexts[batch.columns[column] * width];
      const float* second = &stripe.contexts[batch.columns[column + 1] * width];
      float* out = parts + column * tile_words;
      for (std::size_t begin = 0; const auto end : stripe.slice_ends) {
        multiply(inputs, first, second, std::exchange(begin, end), end, out);
        out += stride;
      }
    }
  }
}

void find_pulls(const Batch& batch, const float* parts, std::size_t stride, std::size_t slices, float* pulls) {
  const auto count = batch.weights.size() * tile_words;
  const auto* weights = reinterpret_cast<const float*>(batch.weights.data());
  const auto far = hn::Set(d, 20);
  for (std::size_t at = 0; at < count; at += lanes) {
    auto product = hn::Load(d, parts + at);
    for (std::size_t slice = 1; slice < slices; ++slice) {
      product = hn::Add(product, hn::Load(d, parts + slice * stride + at));
    }
    const auto weight = hn::LoadN(d, weights + at, count - at);
    const auto margin = hn::Clamp(hn::Xor(product, hn::And(weight, hn::SignBit(d))), hn::Neg(far), far);
    hn::Store(hn::Div(weight, hn::Add(hn::Set(d, 1), hn::Exp(d, margin))), d, pulls + at);
  }
}

void pull(Stripe& stripe, const Batch& batch, const float* pulls, const Batch& coming) {
  const auto width = stripe.width;
  thread_local std::vector<float*> contexts;
  contexts.resize(batch.columns.size());
  std::ranges::transform(batch.columns, contexts.begin(), [&](auto word) { return &stripe.contexts[word * width]; });
  thread_local std::vector<const float*> wanted;
  wanted.clear();
  constexpr std::uint32_t always_cached = 32;
  std::array<std::uint32_t, 256> seen{};
  for (const auto word : coming.columns) {
    if (word >= always_cached && std::exchange(seen[word % seen.size()], word) != word) {
      wanted.push_back(&stripe.contexts[word * width]);
    }
  }
  seen = {};
  for (const auto word : coming.bag_words) {
    if (word >= always_cached && std::exchange(seen[word % seen.size()], word) != word) {
      wanted.push_back(&stripe.words[word * width]);
    }
  }
  const auto tiles = batch.column_ends.size();
  for (std::size_t tile = 0, begin = 0; tile < tiles; begin = batch.column_ends[tile++]) {
    const auto inputs = inputs_of(stripe, batch, tile, false), gradients = inputs_of(stripe, batch, tile, true);
    const auto own = std::span{contexts}.subspan(begin, batch.column_ends[tile] - begin);
    const auto first = wanted.size() * tile / tiles;
    const auto fetched = std::span{wanted}.subspan(first, wanted.size() * (tile + 1) / tiles - first);
    for (std::size_t at = 0; at < width; at += lanes) {
      if (at % line == 0) {
        for (const float* row : fetched) __builtin_prefetch(row + at, 0, 2);
      }
      pull_tile(inputs, gradients, own, pulls + begin * tile_words, at);
    }
  }
  for (std::size_t input = 0; !stripe.means.empty() && input < batch.bag_ends.size(); ++input) {
    for (const auto word : batch.bag(input)) {
      add_row(&stripe.words[word * width], &stripe.means[(2 * input + 1) * width], 1, width);
    }
  }
}

}  // namespace sensedrift::spaces::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensedrift::spaces {

HWY_EXPORT(take_products);
HWY_EXPORT(find_pulls);
HWY_EXPORT(pull);

void take_products(Stripe& stripe, const Batch& batch, float* parts, std::size_t stride) {
  HWY_DYNAMIC_DISPATCH(take_products)(stripe, batch, parts, stride);
}

void find_pulls(const Batch& batch, const float* parts, std::size_t stride, std::size_t slices, float* pulls) {
  HWY_DYNAMIC_DISPATCH(find_pulls)(batch, parts, stride, slices, pulls);
}

void pull(Stripe& stripe, const Batch& batch, const float* pulls, const Batch& coming) {
  HWY_DYNAMIC_DISPATCH(pull)(stripe, batch, pulls, coming);
}

}  // namespace sensedrift::spaces
#endif
