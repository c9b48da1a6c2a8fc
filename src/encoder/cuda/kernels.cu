#include <stdexcept>
#include <string>

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include "encoder/cuda/kernels.hpp"

namespace sensedrift::encoder::cuda {
namespace {

constexpr int warp_size = 32;
constexpr int rows_per_block = 4;

__device__ float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

/// A warp takes a row. It reads it three times, the last two from the cache, and adds in fp32.
template <class Number>
__global__ void add_and_normalise(AddAndNormalise job) {
  const int row = static_cast<int>(blockIdx.x * rows_per_block + threadIdx.y);
  if (row >= job.rows) return;
  const int lane = static_cast<int>(threadIdx.x);
  const auto start = static_cast<std::int64_t>(row) * job.width;
  auto* hidden = static_cast<Number*>(job.hidden) + start;
  const auto* addend = static_cast<const Number*>(job.addend) + start;
  const auto* scale = static_cast<const Number*>(job.scale);
  const auto* shift = static_cast<const Number*>(job.shift);
  const auto value = [&](int at) { return static_cast<float>(hidden[at]) + static_cast<float>(addend[at]); };

  float sum = 0;
  for (int at = lane; at < job.width; at += warp_size) sum += value(at);
  const float mean = warp_sum(sum) / static_cast<float>(job.width);
  float squares = 0;
  for (int at = lane; at < job.width; at += warp_size) squares += (value(at) - mean) * (value(at) - mean);
  const float factor = rsqrtf(warp_sum(squares) / static_cast<float>(job.width) + job.epsilon);
  for (int at = lane; at < job.width; at += warp_size) {
    hidden[at] = Number{(value(at) - mean) * factor * static_cast<float>(scale[at]) + static_cast<float>(shift[at])};
  }
}

}  // namespace

void launch(const AddAndNormalise& job, void* stream) {
  auto* kernel = add_and_normalise<float>;
  if (job.element == Element::fp16) kernel = add_and_normalise<__half>;
  if (job.element == Element::bf16) kernel = add_and_normalise<__nv_bfloat16>;
  const auto blocks = static_cast<unsigned>((job.rows + rows_per_block - 1) / rows_per_block);
  kernel<<<blocks, dim3{warp_size, rows_per_block}, 0, static_cast<cudaStream_t>(stream)>>>(job);
  if (const auto status = cudaGetLastError(); status != cudaSuccess) {
    throw std::runtime_error{std::string{"CUDA: "} + cudaGetErrorString(status)};
  }
}

}  // namespace sensedrift::encoder::cuda
