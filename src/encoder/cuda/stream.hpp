#pragma once

#include <memory>

#include <ATen/core/Tensor.h>

#include "encoder/cuda/kernels.hpp"

/// What the backend needs of CUDA's libraries. The tests have another definition, which runs on the CPU.
namespace sensedrift::encoder::cuda {

/// 90 for an H100.
int compute_capability(at::Device device);

/// out = factor * input * transposed weights + bias. Under fp8 the bias is in fp16, and `out` in either.
struct Product {
  Element element;
  const void* input;
  const void* weights;  ///< Outputs by inputs.
  const void* bias;
  float factor;
  bool with_gelu;  ///< By its tanh formula, which is good to 5e-4.
  Element out_element;
  void* out;
  std::int64_t rows, inputs, outputs;
};

/// A queue of work on a device, for one thread at a time.
class Stream {
 public:
  explicit Stream(at::Device device);
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  /// From now on this thread's libtorch calls go here.
  void enter();

  /// For `launch`.
  [[nodiscard]] void* handle() const;

  /// One that cuBLASLt cannot do on this card is an InputError.
  void multiply(const Product& product);

  /// Sleeps until all is done. Waiting in a copy would keep a core busy.
  void wait();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sensedrift::encoder::cuda
