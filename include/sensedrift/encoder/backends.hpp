#pragma once

#include <memory>
#include <string>

#include "sensedrift/encoder/encoder.hpp"

/// What `load` chooses from.
namespace sensedrift::encoder {

std::unique_ptr<Encoder> load_on_cpu(const Request& request);

/// The CUDA plugin's entry returns a pointer to this.
struct CudaSupport {
  std::string (*obstacle)(const Request& request);  ///< Why the rank's GPU cannot be used, if it cannot.
  std::string (*card)(const Request& request);      ///< "GPU 1, NVIDIA H100".
  std::unique_ptr<Encoder> (*load)(const Request& request);
};

/// `automatic` is fp8 where the device has it and the request's sample shows that the model bears it, or else fp16.
std::unique_ptr<Encoder> load_on_device(const Request& request, const Loader& load);

/// Runs the start of its first batch on `reference` too, and throws if the results differ.
std::unique_ptr<Encoder> checked_against(std::unique_ptr<Encoder> encoder, std::unique_ptr<Encoder> reference);

}  // namespace sensedrift::encoder
