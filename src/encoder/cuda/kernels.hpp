#pragma once

#include <cstdint>

/// Free of libtorch, so that nvcc compiles it wherever there is a toolkit.
namespace sensedrift::encoder::cuda {

enum class Element : std::uint8_t { fp32, fp16, bf16 };

struct AddAndNormalise {
  Element element;
  void* hidden;
  const void* addend;
  const void* scale;
  const void* shift;
  int rows;
  int width;
  float epsilon;
};

/// `stream` is a cudaStream_t of the current device.
void launch(const AddAndNormalise& job, void* stream);

}  // namespace sensedrift::encoder::cuda
