#pragma once

#include <memory>

#include <ATen/core/Tensor.h>

#include "sensedrift/encoder/encoder.hpp"

namespace sensedrift::encoder::cuda {

/// Takes any of libtorch's devices, so that the tests can run it where there is no GPU.
std::unique_ptr<Encoder> load_on(const Request& request, at::Device device);

/// hidden = normalise(hidden + addend) * scale + shift, in one kernel. All are contiguous, and of one type.
void add_and_normalise(const at::Tensor& hidden, const at::Tensor& addend, const at::Tensor& scale,
                       const at::Tensor& shift, float epsilon);

}  // namespace sensedrift::encoder::cuda
