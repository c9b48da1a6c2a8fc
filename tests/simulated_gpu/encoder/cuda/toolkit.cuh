// Enough of CUDA to run the kernels' own source on a CPU. The lanes of a warp are coroutines, which take turns wherever
// a real warp would wait for all of them. It finds wrong indices and formulas; it says nothing of speed or of drivers.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <stdexcept>

#include <c10/util/BFloat16.h>
#include <c10/util/Float8_e4m3fn.h>
#include <c10/util/Half.h>

#define __device__
#define __global__

using __half = c10::Half;
using __nv_bfloat16 = c10::BFloat16;

struct __half2 {
  __half x, y;
};

struct __nv_fp8_e4m3 {
  __nv_fp8_e4m3() = default;
  explicit __nv_fp8_e4m3(float number) : value{std::clamp(number, -448.0F, 448.0F)} {}
  c10::Float8_e4m3fn value;
};

struct dim3 {
  unsigned x = 1, y = 1, z = 1;
};

inline thread_local dim3 threadIdx, blockIdx;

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

void multiply_add(__half2 upper, __half2 lower, __half2 right, float (&sums)[4]);  // NOLINT(modernize-avoid-c-arrays)
