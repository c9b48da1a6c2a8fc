#include <c10/cuda/CUDAFunctions.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>

#include "encoder/cuda/backend.hpp"
#include "encoder/cuda/kernels.hpp"
#include "sensedrift/encoder/backends.hpp"

namespace sensedrift::encoder::cuda {

void add_and_normalise(const at::Tensor& hidden, const at::Tensor& addend, const at::Tensor& scale,
                       const at::Tensor& shift, float epsilon) {
  const c10::cuda::CUDAGuard guard{hidden.device()};
  auto element = Element::fp32;
  if (hidden.scalar_type() == at::kHalf) element = Element::fp16;
  if (hidden.scalar_type() == at::kBFloat16) element = Element::bf16;
  launch({element, hidden.data_ptr(), addend.const_data_ptr(), scale.const_data_ptr(), shift.const_data_ptr(),
          static_cast<int>(hidden.size(0)), static_cast<int>(hidden.size(1)), epsilon},
         c10::cuda::getCurrentCUDAStream().stream());
}

}  // namespace sensedrift::encoder::cuda

extern "C" const sensedrift::encoder::CudaSupport* sensedrift_cuda() {
  using namespace sensedrift::encoder;
  static constexpr CudaSupport support{
      .count_devices = [] { return int{c10::cuda::device_count()}; },
      .load = [](const Request& request,
                 int device) { return cuda::load_on(request, {at::kCUDA, static_cast<c10::DeviceIndex>(device)}); }};
  return &support;
}
