#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <tuple>
#include <vector>

#include <oneapi/dnnl/dnnl.hpp>

#include "encoder/cpu/buffer.hpp"
#include "encoder/cpu/kernels.hpp"
#include "encoder/cpu/smoothing.hpp"
#include "sensedrift/config/settings.hpp"
#include "sensedrift/encoder/checkpoint.hpp"

/// Matrix products through oneDNN, each on one thread. Threads take whole batches, which needs no waiting.
namespace sensedrift::encoder::cpu {

constexpr std::size_t most_rows = 768;

/// The number format of the products.
struct Arithmetic {
  config::Precision precision = config::Precision::fp32;
  /// Without VNNI, pairs of 8-bit products are summed in 16 bits. 7-bit weights cannot overflow that.
  bool narrow_weights = false;
};

/// The fastest that this CPU has for `automatic`. One that it lacks is an InputError.
Arithmetic choose_arithmetic(config::Precision wanted);

/// The left side of a product: rows in the number format.
class Operand {
 public:
  /// `smoothing` must outlive it.
  void reset(config::Precision precision, const Smoothing& smoothing);
  void move_row(std::size_t from, std::size_t to);

  [[nodiscard]] OperandRows from(std::size_t row) const;
  [[nodiscard]] const Smoothing& smoothing() const { return *smoothing_; }

 private:
  config::Precision precision_ = config::Precision::fp32;
  const Smoothing* smoothing_ = nullptr;
  std::size_t row_bytes_ = 0;
  Buffer<std::byte> bytes_;
  Buffer<RowScale> scales_;
  Buffer<float> scratch_;
};

/// A linear layer, with its weights packed as oneDNN's kernel wants them.
struct Linear {
  Linear() = default;
  Linear(Arithmetic arithmetic, Matrix weights, const std::vector<float>& biases, const Smoothing& smoothing);

  config::Precision precision = config::Precision::fp32;
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  Buffer<std::byte> storage;
  dnnl::memory packed;
  Aligned bias;
  Aligned steps;  ///< Under int8, of each output's weights,
  Aligned sums;   ///< and their sum in steps.
};

/// For one thread at a time.
class Multiplier {
 public:
  Multiplier();

  using Consume = std::function<void(std::size_t first_row, const Products& products)>;

  /// Hands on the layer's output a few rows at a time, while they are still in the cache.
  void apply(const Linear& layer, const Operand& input, std::size_t rows, const Consume& consume);

 private:
  struct Product {
    dnnl::matmul primitive;
    dnnl::memory input;
    dnnl::memory output;
    dnnl::memory scratchpad;
  };

  Product& product_for(const Linear& layer, std::size_t rows);

  dnnl::stream stream_;
  std::map<std::tuple<std::size_t, std::size_t, std::size_t>, Product> products_;
  Buffer<float> output_;  ///< Holds 32-bit integers under int8.

  Buffer<std::byte> scratchpad_;
};

}  // namespace sensedrift::encoder::cpu
