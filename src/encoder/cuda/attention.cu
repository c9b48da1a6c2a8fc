// Library kernels take 64 or 128 queries at a time, and a sentence has about 30. Here a warp takes 16, for one head.
#include "encoder/cuda/kernels.hpp"
#include "encoder/cuda/warps.cuh"

namespace sensedrift::encoder::cuda {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays, modernize-use-std-numbers): device code has neither
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
namespace wmma = nvcuda::wmma;

using Left = wmma::fragment<wmma::matrix_a, tile_size, tile_size, tile_size, __half, wmma::row_major>;
using Keys = wmma::fragment<wmma::matrix_b, tile_size, tile_size, tile_size, __half, wmma::col_major>;
using Values = wmma::fragment<wmma::matrix_b, tile_size, tile_size, tile_size, __half, wmma::row_major>;
using Sums = wmma::fragment<wmma::accumulator, tile_size, tile_size, tile_size, float>;

/// Which lane holds what of a fragment is not documented, so tiles pass through here. Lanes 2r and 2r + 1 take row r.
struct Exchange {
  alignas(32) float sums[tile_size * tile_size];
  alignas(32) __half weights[tile_size * tile_size];

  __device__ Chunk<float> own_part(const Sums& fragment) {
    __syncwarp();
    wmma::store_matrix_sync(sums, fragment, tile_size, wmma::mem_row_major);
    __syncwarp();
    return load<float>(sums, std::int64_t{lane()} * chunk_size);
  }

  __device__ void join(const Chunk<float>& part, Left& fragment) {
    store<__half>(part, weights, std::int64_t{lane()} * chunk_size);
    __syncwarp();
    wmma::load_matrix_sync(fragment, weights, tile_size);
  }
};

/// `Parts` is a head's width in tiles.
template <int Parts>
__device__ void attend_tile(const Attend& job, const Tile tile, int head, Exchange& exchange) {
  const auto stride = static_cast<unsigned>(job.heads * job.head_width);
  const auto place = [&](int row, int part) {
    return std::int64_t{row} * stride + (head * job.head_width + part * tile_size);
  };
  const int own_column = lane() % 2 * chunk_size;
  Left queries[Parts];
  Sums outputs[Parts];
#pragma unroll
  for (int part = 0; part < Parts; ++part) {
    wmma::load_matrix_sync(queries[part], static_cast<const __half*>(job.queries) + place(tile.query, part), stride);
    wmma::fill_fragment(outputs[part], 0.0F);
  }
  const auto scores_from = [&](int key) {
    Sums scores;
    wmma::fill_fragment(scores, 0.0F);
#pragma unroll
    for (int part = 0; part < Parts; ++part) {
      Keys keys;
      wmma::load_matrix_sync(keys, static_cast<const __half*>(job.keys) + place(key, part), stride);
      wmma::mma_sync(scores, queries[part], keys, scores);
    }
    auto own = exchange.own_part(scores);
#pragma unroll
    for (int at = 0; at < chunk_size; ++at) {
      own.values[at] = key + own_column + at < tile.key_end ? own.values[at] : -1e30F;
    }
    return own;
  };

  // Scoring twice is cheaper than rescaling the outputs whenever a higher score turns up.
  float high = -1e30F;
  for (int key = tile.key; key < tile.key_end; key += tile_size) {
    const auto scores = scores_from(key);
    for (const float score : scores.values) high = fmaxf(high, score);
  }
  high = fmaxf(high, __shfl_xor_sync(all_lanes, high, 1));
  const float scale = 1.44269504F * rsqrtf(static_cast<float>(job.head_width));
  float sum = 0;
  for (int key = tile.key; key < tile.key_end; key += tile_size) {
    auto own = scores_from(key);
    for (float& value : own.values) sum += value = exp2f((value - high) * scale);
    Left weights;
    exchange.join(own, weights);
#pragma unroll
    for (int part = 0; part < Parts; ++part) {
      Values values;
      wmma::load_matrix_sync(values, static_cast<const __half*>(job.values) + place(key, part), stride);
      wmma::mma_sync(outputs[part], weights, values, outputs[part]);
    }
  }
  const float factor = 1 / (sum + __shfl_xor_sync(all_lanes, sum, 1));
  const int row = tile.query + lane() / 2;
#pragma unroll
  for (int part = 0; part < Parts; ++part) {
    auto own = exchange.own_part(outputs[part]);
    for (float& value : own.values) value *= factor;
    if (row < tile.query_end && job.out_in_fp8) store<__nv_fp8_e4m3>(own, job.out, place(row, part) + own_column);
    if (row < tile.query_end && !job.out_in_fp8) store<__half>(own, job.out, place(row, part) + own_column);
  }
}

template <int Parts>
__global__ void attend(Attend job) {
  __shared__ Exchange exchanges[warps_per_block];
  const int number = warp_number();
  if (number >= job.tile_count * job.heads) return;
  // Neighbouring warps take tiles of one sentence and head, and so share its keys in the cache.
  attend_tile<Parts>(job, job.tiles[number % job.tile_count], number / job.tile_count, exchanges[threadIdx.y]);
}
#else
/// Cards without tensor cores use libtorch's attention.
template <int Parts>
__global__ void attend(Attend /*job*/) {
  __trap();
}
#endif
// NOLINTEND(modernize-avoid-c-arrays, modernize-use-std-numbers)

}  // namespace

void launch(const Attend& job, void* stream) {
  start_warps(job.head_width == 4 * tile_size ? attend<4> : attend<2>, job, job.tile_count * job.heads, stream);
}

}  // namespace sensedrift::encoder::cuda
