// Library kernels take 64 or 128 queries at a time, and a sentence has about 30. Here a warp takes 16, for one head,
// and holds everything in registers.
#include "encoder/cuda/kernels.hpp"
#include "encoder/cuda/warps.cuh"

namespace sensedrift::encoder::cuda {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays, modernize-use-std-numbers): device code has neither

// `multiply_add` gives rows r and r + 8 to the four lanes of group r.
__device__ int group() { return lane() / 4; }
__device__ int member() { return lane() % 4; }

template <int Count>
struct alignas(Count * sizeof(__half)) Halves {
  __half values[Count];

  [[nodiscard]] __device__ __half2 pair(int first) const { return {values[first], values[first + 1]}; }
};

/// A product may take its columns in any order. They are so chosen that a lane reads and writes runs of neighbours.
template <int Width>
class Attention {
 public:
  __device__ Attention(const Attend& job, int head) : job_{job}, head_{head} {}

  __device__ void attend(const Tile tile) {
    Halves<chunk_size> queries[chunks][2];
#pragma unroll
    for (int chunk = 0; chunk < chunks; ++chunk) {
      for (int half = 0; half < 2; ++half) queries[chunk][half] = part_of(job_.queries, tile.query + 8 * half, chunk);
    }
    for (int key = tile.key; key < tile.key_end; key += tile_size) {
      float scores[2][4]{};
      score(queries, key, scores[0]);
      score(queries, key + 8, scores[1]);
      weigh(scores, tile.key_end - key);
      add_values(scores[0], key);
      add_values(scores[1], key + 8);
    }
#pragma unroll
    for (int half = 0; half < 2; ++half) write(half, tile.query + 8 * half + group(), tile.query_end);
  }

 private:
  static constexpr int chunks = Width / (4 * chunk_size);
  static constexpr int parts = Width / 8;
  static constexpr float never = -1e30F;

  [[nodiscard]] __device__ std::int64_t place(int row, int column) const {
    return (std::int64_t{row} * job_.heads + head_) * Width + column;
  }

  template <int Count>
  __device__ Halves<Count> read(const void* matrix, int row, int column) const {
    return *reinterpret_cast<const Halves<Count>*>(static_cast<const __half*>(matrix) + place(row, column));
  }

  __device__ Halves<chunk_size> part_of(const void* matrix, int first_row, int chunk) const {
    return read<chunk_size>(matrix, first_row + group(), (4 * chunk + member()) * chunk_size);
  }

  /// Against eight keys.
  __device__ void score(const Halves<chunk_size> (&queries)[chunks][2], int key, float (&scores)[4]) const {
#pragma unroll
    for (int chunk = 0; chunk < chunks; ++chunk) {
      const auto keys = part_of(job_.keys, key, chunk);
#pragma unroll
      for (int at = 0; at < chunk_size; at += 2) {
        multiply_add(queries[chunk][0].pair(at), queries[chunk][1].pair(at), keys.pair(at), scores);
      }
    }
  }

  /// Turns scores into weights beside the highest so far, and brings the sums to the same scale.
  __device__ void weigh(float (&scores)[2][4], int keys_left) {
    const float scale = 1.44269504F * rsqrtf(Width);
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const auto own = [&](int at) -> float& { return scores[at / 2][2 * half + at % 2]; };
      float high = highs_[half];
#pragma unroll
      for (int at = 0; at < 4; ++at) {
        own(at) = at / 2 * 8 + 2 * member() + at % 2 < keys_left ? own(at) * scale : never;
        high = fmaxf(high, own(at));
      }
      for (int distance = 1; distance < 4; distance *= 2) {
        high = fmaxf(high, __shfl_xor_sync(all_lanes, high, distance));
      }
      const float kept = exp2f(highs_[half] - high);
      highs_[half] = high;
      sums_[half] *= kept;
#pragma unroll
      for (int at = 0; at < 4; ++at) sums_[half] += own(at) = exp2f(own(at) - high);
#pragma unroll
      for (int at = 0; at < 2 * parts; ++at) outputs_[at / 2][2 * half + at % 2] *= kept;
    }
  }

  /// Of eight keys.
  __device__ void add_values(const float (&weights)[4], int key) {
    const auto even = read<parts>(job_.values, key + 2 * member(), group() * parts);
    const auto odd = read<parts>(job_.values, key + 2 * member() + 1, group() * parts);
    const __half2 upper{static_cast<__half>(weights[0]), static_cast<__half>(weights[1])};
    const __half2 lower{static_cast<__half>(weights[2]), static_cast<__half>(weights[3])};
#pragma unroll
    for (int part = 0; part < parts; ++part) {
      multiply_add(upper, lower, {even.values[part], odd.values[part]}, outputs_[part]);
    }
  }

  __device__ void write(int half, int row, int row_end) {
    float sum = sums_[half];
    for (int distance = 1; distance < 4; distance *= 2) sum += __shfl_xor_sync(all_lanes, sum, distance);
    if (row >= row_end) return;
    const float factor = 1 / sum;
#pragma unroll
    for (int first = 0; first < 2 * parts; first += chunk_size) {
      Chunk<float> own{};
#pragma unroll
      for (int at = 0; at < chunk_size; ++at) {
        own.values[at] = factor * outputs_[(first + at) % parts][2 * half + (first + at) / parts];
      }
      const auto start = place(row, 2 * parts * member() + first);
      if (job_.out_in_fp8) {
        store<__nv_fp8_e4m3>(own, job_.out, start);
      } else {
        store<__half>(own, job_.out, start);
      }
    }
  }

  Attend job_;
  int head_;
  float highs_[2]{never, never};
  float sums_[2]{};
  float outputs_[parts][4]{};
};
// NOLINTEND(modernize-avoid-c-arrays, modernize-use-std-numbers)

template <int Width>
__global__ void attend(Attend job) {
  const int number = warp_number();
  if (number >= job.tile_count * job.heads) return;
  // Neighbouring warps take the heads of one tile, and so read whole rows between them.
  Attention<Width>{job, number % job.heads}.attend(job.tiles[number / job.heads]);
}

}  // namespace

void launch(const Attend& job, void* stream) {
  start_warps(job.head_width == 64 ? attend<64> : attend<32>, job, job.tile_count * job.heads, stream);
}

}  // namespace sensedrift::encoder::cuda
