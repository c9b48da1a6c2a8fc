// Enough of CUDA to run the kernels' own source on a CPU. The lanes of a warp are coroutines, which take turns wherever
// a real warp would wait for all of them. It finds wrong indices and formulas; it says nothing of speed or of drivers.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <type_traits>

#include <c10/util/BFloat16.h>
#include <c10/util/Float8_e4m3fn.h>
#include <c10/util/Half.h>

#define __device__
#define __global__
#define __shared__ static thread_local

using __half = c10::Half;
using __nv_bfloat16 = c10::BFloat16;

struct __nv_fp8_e4m3 {
  __nv_fp8_e4m3() = default;
  explicit __nv_fp8_e4m3(float number) : value{std::clamp(number, -448.0F, 448.0F)} {}
  c10::Float8_e4m3fn value;
};

struct dim3 {
  unsigned x = 1, y = 1, z = 1;
};

inline thread_local dim3 threadIdx, blockIdx;

void __syncwarp();
float __shfl_xor_sync(unsigned lanes, float value, int distance);
inline float rsqrtf(float value) { return 1 / std::sqrt(value); }

using cudaStream_t = void*;
constexpr int cudaSuccess = 0;
inline const char* cudaGetErrorString(int /*status*/) { return ""; }

struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  cudaStream_t stream;
};

void simulate(const cudaLaunchConfig_t& launch, const std::function<void()>& kernel);

template <class Job>
int cudaLaunchKernelEx(const cudaLaunchConfig_t* launch, void (*kernel)(Job), const Job& job) {
  simulate(*launch, [&] { kernel(job); });
  return cudaSuccess;
}

/// The last lane holds whole fragments, and does all work on them.
namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t : std::uint8_t { mem_row_major };

template <class Use, int Rows, int Columns, int Depth, class Number, class Layout = row_major>
struct fragment {
  static constexpr bool by_rows = std::is_same_v<Layout, row_major>;
  std::array<std::array<float, 16>, 16> cells;
};

/// Real tensor cores fault on what is not aligned.
inline bool holds_fragments(const void* memory = nullptr, std::size_t stride_bytes = 0) {
  if (reinterpret_cast<std::uintptr_t>(memory) % 32 != 0 || stride_bytes % 16 != 0) std::abort();
  return threadIdx.x == 31;
}

void fill_fragment(auto& tile, float value) {
  if (!holds_fragments()) return;
  for (auto& row : tile.cells) row.fill(value);
}

void load_matrix_sync(auto& tile, const __half* memory, std::size_t stride) {
  if (!holds_fragments(memory, stride * sizeof *memory)) return;
  for (std::size_t at = 0; at < 256; ++at) {
    (tile.by_rows ? tile.cells[at / 16][at % 16] : tile.cells[at % 16][at / 16]) = memory[at / 16 * stride + at % 16];
  }
}

void store_matrix_sync(float* memory, const auto& tile, std::size_t stride, layout_t /*layout*/) {
  if (!holds_fragments(memory, stride * sizeof *memory)) return;
  for (std::size_t row = 0; row < 16; ++row) std::ranges::copy(tile.cells[row], memory + row * stride);
}

void mma_sync(auto& out, const auto& left, const auto& right, const auto& addend) {
  if (!holds_fragments()) return;
  for (std::size_t row = 0; row < 16; ++row) {
    auto sums = addend.cells[row];
    for (std::size_t step = 0; step < 16; ++step) {
      for (std::size_t column = 0; column < 16; ++column) {
        sums[column] += left.cells[row][step] * right.cells[step][column];
      }
    }
    out.cells[row] = sums;
  }
}

}  // namespace nvcuda::wmma
