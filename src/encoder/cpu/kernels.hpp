#pragma once

#include <cstddef>
#include <cstdint>

/// Vector code, chosen at run time for the CPU at hand. Every size is a multiple of 16.
namespace sensedrift::encoder::cpu {

/// A value is `lowest + step * byte`.
struct RowScale {
  float lowest = 0;
  float step = 0;
};

/// The scale comes from this row alone, so no other sentence can change it.
RowScale quantise(const float* values, std::size_t size, std::uint8_t* bytes);

void to_bfloat16(const float* values, std::size_t size, std::uint16_t* halves);

/// For each output of a layer with 8-bit weights.
struct WeightScales {
  const float* steps;
  const float* sums;  ///< Of its weights.
};

/// A row of a linear layer's output, from the integer products.
void dequantise(const std::int32_t* products, RowScale row, WeightScales weights, const float* bias, std::size_t size,
                float* out);

void add(const float* first, const float* second, std::size_t size, float* out);

void gelu(float* values, std::size_t size);

/// values = normalise(values + addend) * scale + shift
void add_and_normalise(float* values, const float* addend, const float* scale, const float* shift, float epsilon,
                       std::size_t size);

/// One sentence. Each matrix must be readable, and finite, for `attention_overrun` rows past its end.
struct Attention {
  const float* queries;
  const float* keys;
  const float* values;
  float* out;  ///< Those rows are overwritten here.
  std::size_t stride;
  std::size_t query_count;
  std::size_t key_count;
  std::size_t heads;
  std::size_t head_width;
  float* scratch;  ///< (head_width + 8) * (key_count + 16) numbers.
};

constexpr std::size_t attention_overrun = 16;

void attend(const Attention& sentence);

}  // namespace sensedrift::encoder::cpu
