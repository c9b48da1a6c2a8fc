#pragma once

#include <cstdint>
#include <span>
#include <vector>

/// Tagging needs a few dot products of each vector, and few of the vectors. So only those leave the device.
namespace sensedrift::encoder {

/// What vectors are measured against. The spans must outlive its use.
struct Gauge {
  std::span<const float> mean;   ///< Subtracted from each dimension,
  std::span<const float> scale;  ///< which is then multiplied by this.
  std::vector<float> common;     ///< Rows for every target.
  std::span<const float> rows;   ///< Rows for the targets that ask for them.

  [[nodiscard]] std::size_t common_rows() const { return common.size() / mean.size(); }
};

/// For the targets of a batch, in order.
struct Questions {
  static constexpr std::int32_t not_kept = -1;

  std::vector<std::int32_t> rows;       ///< Of `Gauge::rows`.
  std::vector<std::int32_t> starts{0};  ///< Of each target in `rows`, and then the end.
  std::vector<std::int32_t> places;     ///< Of each target among the vectors that are kept.
  std::int32_t kept = 0;

  void add(std::span<const std::int32_t> own_rows, bool keeps_vector);
};

/// Of one standardised vector.
struct Measure {
  float length = 0;
  std::span<const float> common;        ///< Dot products with the common rows,
  std::span<const float> own;           ///< and with those that it asked for.
  std::span<const std::int8_t> vector;  ///< Empty unless it is kept.
  float step = 0;                       ///< Of those numbers.
};

/// For the targets of a batch.
struct Measures {
  Measures(const Questions& questions, const Gauge& gauge);

  std::vector<float> lengths;
  std::vector<float> common;
  std::vector<float> own;  ///< For each of `Questions::rows`.
  std::vector<std::int8_t> vectors;
  std::vector<float> steps;

  [[nodiscard]] Measure of(std::size_t target, const Questions& questions) const;
};

/// `vectors` has a row for each target.
Measures measure(std::span<const float> vectors, const Questions& questions, const Gauge& gauge);

}  // namespace sensedrift::encoder
