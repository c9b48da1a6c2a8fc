#pragma once

#include <memory>

#include "sensedrift/encoder/encoder.hpp"

/// What `load` chooses from.
namespace sensedrift::encoder {

std::unique_ptr<Encoder> load_on_cpu(const Request& request);

/// The CUDA plugin's entry returns a pointer to this.
struct CudaSupport {
  int (*count_devices)();
  std::unique_ptr<Encoder> (*load)(const Request& request, int device);
};

/// Runs the start of its first batch on `reference` too, and throws if the vectors differ.
std::unique_ptr<Encoder> checked_against(std::unique_ptr<Encoder> encoder, std::unique_ptr<Encoder> reference);

}  // namespace sensedrift::encoder
