#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <hwy/aligned_allocator.h>

#include "spaces/batch.hpp"

/// One step of gradient descent, on some of the dimensions. Threads own slices of every vector, and exchange only their
/// parts of the dot products. The slices are fixed, so the sums are the same however they are dealt out.
namespace sensedrift::spaces {

/// A slice is a whole number of cache lines, which have so many floats.
constexpr std::size_t line = 16;

using Floats = hwy::AlignedVector<float>;

/// What one thread holds.
struct Stripe {
  std::size_t width = 0;
  std::vector<std::size_t> slice_ends;  ///< Counted from its own first dimension.
  Floats words;
  Floats contexts;
  Floats means;  ///< For CBOW, a row for each input of a batch, and then one for its gradient.
};

/// Each slice's part of the dot products, laid out as `Batch::weights`, `stride` floats after the last slice's.
void take_products(Stripe& stripe, const Batch& batch, float* parts, std::size_t stride);

/// From the parts of all slices, how far each pair is to be pulled together.
void find_pulls(const Batch& batch, const float* parts, std::size_t stride, std::size_t slices, float* pulls);

/// Meanwhile it fetches the vectors of the `coming` batch into the cache.
void pull(Stripe& stripe, const Batch& batch, const float* pulls, const Batch& coming);

}  // namespace sensedrift::spaces
