#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "encoder/cuda/backend.hpp"
#include "encoder/cuda/kernels.hpp"
#include "sensedrift/encoder/backends.hpp"

namespace sensedrift::encoder::cuda {
namespace {

std::string obstacle(const Request& request) {
  constexpr std::size_t gigabyte = std::size_t{1} << 30;
  constexpr std::size_t least_free = 4 * gigabyte;
  if (read_shape(request.model).width > widest_row) return "the kernels take models of a width up to 1,024";
  int count = 0;
  std::size_t free = 0;
  std::size_t total = 0;
  auto status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) status = cudaSetDevice(request.local_rank % count);
  if (status == cudaSuccess) status = cudaMemGetInfo(&free, &total);
  if (status != cudaSuccess) {
    return fmt::format("CUDA says \"{}\" (check nvidia-smi and CUDA_VISIBLE_DEVICES)", cudaGetErrorString(status));
  }
  return free >= least_free
             ? ""
             : fmt::format("GPU {} has {} MB free, and 4 GB are needed", request.local_rank % count, free >> 20U);
}

c10::DeviceIndex gpu_of(const Request& request) {
  int count = 1;
  cudaGetDeviceCount(&count);
  return static_cast<c10::DeviceIndex>(request.local_rank % count);
}

std::string card(const Request& request) {
  cudaDeviceProp properties{};
  cudaGetDeviceProperties(&properties, gpu_of(request));
  return fmt::format("GPU {}, {}", int{gpu_of(request)}, std::string_view{properties.name});
}

std::unique_ptr<Encoder> load(const Request& request) { return load_on(request, {at::kCUDA, gpu_of(request)}); }

}  // namespace
}  // namespace sensedrift::encoder::cuda

extern "C" const sensedrift::encoder::CudaSupport* sensedrift_cuda() {
  using namespace sensedrift::encoder;
  static constexpr CudaSupport support{cuda::obstacle, cuda::card, cuda::load};
  return &support;
}
