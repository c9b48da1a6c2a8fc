#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "encoder/cpu/buffer.hpp"
#include "encoder/cpu/kernels.hpp"
#include "sensedrift/encoder/checkpoint.hpp"

namespace sensedrift::encoder::cpu {

/// How one input of linear layers is made fit for 8 bits. A few of its columns are many times as large as the rest,
/// and would take all 256 steps. They are shrunk, and their weights grow (Xiao et al. 2023, SmoothQuant).
struct Smoothing {
  explicit Smoothing(std::size_t width) : factors(width, 1), means(width) {}

  Aligned factors;
  std::vector<float>
      means;  ///< Before the factors. What rounding the weights adds to a mean row is taken off the bias.
};

/// Learns a `Smoothing` from a sample.
class Observer {
 public:
  explicit Observer(std::size_t width) : weight_peaks_(width), peaks_(width), sums_(width) {}

  void see_weights(const Matrix& weights);
  void see_rows(const OperandRows& rows, std::size_t count);
  [[nodiscard]] Smoothing smoothing() const;

 private:
  std::vector<float> weight_peaks_;
  std::vector<float> peaks_;
  std::vector<float> sums_;
  std::size_t rows_ = 0;
};

}  // namespace sensedrift::encoder::cpu
