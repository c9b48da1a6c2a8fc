#pragma once

#include <stdexcept>
#include <string>

#include "encoder/cuda/toolkit.cuh"

namespace sensedrift::encoder::cuda {

constexpr int warp_size = 32;
constexpr int warps_per_block = 4;
constexpr unsigned all_lanes = ~0U;

__device__ inline int lane() { return static_cast<int>(threadIdx.x); }
__device__ inline int warp_number() { return static_cast<int>(blockIdx.x * warps_per_block + threadIdx.y); }

/// So many numbers move in one or two instructions.
constexpr int chunk_size = 8;

template <class Number>
struct alignas(chunk_size * sizeof(Number)) Chunk {
  Number values[chunk_size];
};

template <class Number>
__device__ Chunk<float> load(const void* matrix, std::int64_t at) {
  const auto stored = static_cast<const Chunk<Number>*>(matrix)[at / chunk_size];
  Chunk<float> floats{};
#pragma unroll
  for (int place = 0; place < chunk_size; ++place) floats.values[place] = static_cast<float>(stored.values[place]);
  return floats;
}

/// fp8 saturates.
template <class Number>
__device__ void store(const Chunk<float>& floats, void* matrix, std::int64_t at) {
  Chunk<Number> stored{};
#pragma unroll
  for (int place = 0; place < chunk_size; ++place) stored.values[place] = static_cast<Number>(floats.values[place]);
  static_cast<Chunk<Number>*>(matrix)[at / chunk_size] = stored;
}

/// The kernel must let the warps from `warps` on return.
template <class Job>
void start_warps(void (*kernel)(Job), const Job& job, int warps, void* stream) {
  cudaLaunchConfig_t launch{};
  launch.gridDim = dim3{static_cast<unsigned>((warps + warps_per_block - 1) / warps_per_block)};
  launch.blockDim = dim3{warp_size, warps_per_block};
  launch.stream = static_cast<cudaStream_t>(stream);
  if (const auto status = cudaLaunchKernelEx(&launch, kernel, job); status != cudaSuccess) {
    throw std::runtime_error{std::string{"CUDA: "} + cudaGetErrorString(status)};
  }
}

}  // namespace sensedrift::encoder::cuda
