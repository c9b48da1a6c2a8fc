#pragma once

#include "sensedrift/encoder/encoder.hpp"

namespace sensedrift::testing {

/// The GPU backend on CPU tensors, with its own kernels, and with plain operators in place of CUDA's libraries.
std::unique_ptr<encoder::Encoder> load_simulated(const encoder::Request& request, int compute_capability = 90);

}  // namespace sensedrift::testing
