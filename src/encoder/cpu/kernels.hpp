#pragma once

#include <cstddef>
#include <cstdint>

#include "sensedrift/config/settings.hpp"

/// Vector code, chosen at run time for the CPU at hand. Every width is a multiple of 16.
namespace sensedrift::encoder::cpu {

template <class Number>
struct Strided {
  Number* data;
  std::size_t stride;

  [[nodiscard]] Number* row(std::size_t index) const { return data + index * stride; }
  [[nodiscard]] Strided from(std::size_t first_row, std::size_t column = 0) const {
    return {row(first_row) + column, stride};
  }
};

/// A value is `lowest + step * byte`. It comes from the row alone, so no other sentence can change it.
struct RowScale {
  float lowest = 0;
  float step = 0;
};

/// Rows of a linear layer's output, still without the bias. Each kernel finishes them as it reads them.
struct Products {
  const float* sums;
  std::size_t rows;
  std::size_t width;
  const float* bias;
  const RowScale* scales = nullptr;  ///< If there are any, `sums` holds 32-bit integers.
  const float* weight_steps = nullptr;
  const float* weight_sums = nullptr;
};

/// Where a kernel leaves the left side of the next product.
struct OperandRows {
  config::Precision precision;
  Strided<std::byte> bytes;
  RowScale* scales;      ///< These three are for int8.
  const float* factors;  ///< One for each column, applied before rounding.
  float* scratch;        ///< A row.
};

struct Normalisation {
  const float* scale;
  const float* shift;
  float epsilon;
};

/// Turns off the kernels for AVX-512.
void avoid_avx512();

/// Replaces columns by the sums and differences of eight (a Hadamard transform), which spreads a spike over them. Rows
/// and weights are mixed so before they are rounded to 8 bits. Returns by how much that multiplies their products.
float mix(float* row, std::size_t width);

void to_operand(Strided<const float> values, std::size_t rows, std::size_t width, const OperandRows& out);

/// `out` is in fp32 or bf16.
void finish(const Products& products, const OperandRows& out);

void gelu(const Products& products, const OperandRows& out);

/// values = normalise(values + products), which also goes to `out`.
void add_and_normalise(const Products& products, Strided<float> values, const Normalisation& norm,
                       const OperandRows& out);

void add(const float* addend, std::size_t width, float* sum);

float dot(const float* first, const float* second, std::size_t width);

/// One sentence. Each matrix must be readable, and finite, for `attention_overrun` rows past its end.
struct Attention {
  bool in_pairs;  ///< Each float of the inputs is two bf16 numbers. Only if `has_fast_pairs`.
  const float* queries;
  const float* keys;
  const float* values;
  float* out;  ///< Those rows are overwritten here.
  std::size_t stride;
  std::size_t query_count;
  std::size_t key_count;
  std::size_t heads;
  std::size_t head_width;
  float* scratch;  ///< (head_width + 32) * (key_count + 64) numbers.
};

constexpr std::size_t attention_overrun = 32;

/// Whether this CPU multiplies bf16 twice as fast as fp32.
bool has_fast_pairs();

void attend(const Attention& sentence);

}  // namespace sensedrift::encoder::cpu
