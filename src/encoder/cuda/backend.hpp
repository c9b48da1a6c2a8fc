#pragma once

#include <memory>

#include <ATen/core/Tensor.h>

#include "sensedrift/encoder/encoder.hpp"

namespace sensedrift::encoder::cuda {

/// Takes any of libtorch's devices, so that the tests can run it where there is no GPU. The precision is not
/// `automatic`. One that the card lacks is an InputError.
std::unique_ptr<Encoder> load_on(const Request& request, at::Device device);

}  // namespace sensedrift::encoder::cuda
