#pragma once

#include <span>

#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>

#include "encoder/cuda/kernels.hpp"
#include "sensedrift/encoder/checkpoint.hpp"
#include "sensedrift/encoder/encoder.hpp"

namespace sensedrift::encoder::cuda {

/// The same memory, as a tensor.
template <class Number>
at::Tensor view_of(std::span<const Number> values) {
  return at::from_blob(const_cast<Number*>(values.data()), {std::ssize(values)},
                       c10::CppTypeToScalarType<Number>::value);
}

/// It has arrived when this returns.
template <class Numbers>
at::Tensor upload(const Numbers& values, at::Device device) {
  return view_of(std::span{values}).to(device, /*non_blocking=*/false, /*copy=*/true);
}

/// Puts a model on a device.
///
/// Under fp8 only the matrix products of the early layers take it, and the rest is fp16: later layers mend an early
/// error, but nothing mends a late one. Its scales are frozen. Each matrix of weights has one from its largest, and
/// their inputs need none, since BERT's lie well inside fp8's range of 448.
struct Weights {
  using Vocabulary = at::Tensor;
  using Table = at::Tensor;

  struct Linear {
    at::Tensor weights;  ///< Outputs by inputs. fp8 is held as bytes.
    at::Tensor bias;
    float factor = 1;
    bool in_fp8 = false;
  };

  struct Norm {
    at::Tensor scale;
    at::Tensor shift;
  };

  struct Gauge {
    encoder::Gauge on_host;
    at::Tensor mean, scale, common, rows;
  };

  at::Device device;
  config::Precision precision;
  std::size_t fp8_inputs;  ///< Numbered as in `input_widths`.

  [[nodiscard]] bool in_fp8(std::size_t input) const { return input < fp8_inputs; }
  [[nodiscard]] Element element() const;
  [[nodiscard]] at::ScalarType type() const;

  [[nodiscard]] Table table(const Matrix& matrix) const;
  [[nodiscard]] Vocabulary vocabulary(const MappedMatrix& matrix) const { return table(matrix.whole()); }
  [[nodiscard]] Norm norm(const std::vector<float>& scale, const std::vector<float>& shift) const;
  [[nodiscard]] Linear linear(const Matrix& weights, const std::vector<float>& bias, std::size_t input) const;
  [[nodiscard]] Gauge gauge(encoder::Gauge gauge) const;
};

}  // namespace sensedrift::encoder::cuda
