#include "encoder/cuda/kernels.hpp"
#include "encoder/cuda/warps.cuh"

namespace sensedrift::encoder::cuda {
namespace {

constexpr int chunks_per_lane = widest_row / (warp_size * chunk_size);

__device__ float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(all_lanes, value, distance);
  return value;
}

__device__ float warp_max(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value = fmaxf(value, __shfl_xor_sync(all_lanes, value, distance));
  }
  return value;
}

/// A lane's part of a row.
struct Row {
  int width;
  Chunk<float> chunks[chunks_per_lane];  // NOLINT(modernize-avoid-c-arrays): device code has no std::array

  /// Visits each chunk with its first column.
  template <class Visit>
  __device__ void for_each_chunk(const Visit& visit) {
#pragma unroll
    for (int chunk = 0; chunk < chunks_per_lane; ++chunk) {
      const int column = (chunk * warp_size + lane()) * chunk_size;
      if (column < width) visit(chunks[chunk], column);
    }
  }

  /// Visits each number with the one in the same column of another row.
  template <class Number, class Visit>
  __device__ void beside(const void* matrix, std::int64_t row, const Visit& visit) {
    for_each_chunk([&](Chunk<float>& own, int column) {
      const auto other = load<Number>(matrix, row * width + column);
#pragma unroll
      for (int place = 0; place < chunk_size; ++place) visit(own.values[place], other.values[place]);
    });
  }

  template <class Visit>
  __device__ void for_each(const Visit& visit) {
    for_each_chunk([&](Chunk<float>& own, int /*column*/) {
#pragma unroll
      for (float& value : own.values) visit(value);
    });
  }

  template <class Number>
  __device__ void add(const void* matrix, std::int64_t row) {
    beside<Number>(matrix, row, [](float& own, float other) { own += other; });
  }

  template <class Number>
  __device__ void write(void* matrix, std::int64_t row) {
    for_each_chunk([&](const Chunk<float>& own, int column) { store<Number>(own, matrix, row * width + column); });
  }

  __device__ float dot(const float* matrix, std::int64_t row) {
    float sum = 0;
    beside<float>(matrix, row, [&](float own, float other) { sum += own * other; });
    return warp_sum(sum);
  }

  __device__ float sum_of_squares() {
    float sum = 0;
    for_each([&](float value) { sum += value * value; });
    return warp_sum(sum);
  }
};

template <class Number>
__global__ void add_and_normalise(AddAndNormalise job) {
  const int number = warp_number();
  if (number >= job.rows) return;
  Row row{job.width, {}};
  row.add<Number>(job.first.matrix, job.first.numbers == nullptr ? number : job.first.numbers[number]);
  row.add<Number>(job.second.matrix, job.second.numbers == nullptr ? number : job.second.numbers[number]);
  float sum = 0;
  row.for_each([&](float value) { sum += value; });
  const float mean = warp_sum(sum) / static_cast<float>(job.width);
  row.for_each([&](float& value) { value -= mean; });
  const float factor = rsqrtf(row.sum_of_squares() / static_cast<float>(job.width) + job.epsilon);
  row.beside<Number>(job.scale, 0, [&](float& value, float scale) { value *= factor * scale; });
  row.add<Number>(job.shift, 0);
  row.write<Number>(job.out, number);
  if (job.out_fp8 != nullptr) row.write<__nv_fp8_e4m3>(job.out_fp8, number);
}

__global__ void score(Score job) {
  const std::int64_t target = warp_number();
  if (target >= job.targets) return;
  Row row{job.width, {}};
  const int begin = job.spans[2 * target];
  const int end = job.spans[2 * target + 1];
  for (int piece = begin; piece < end; ++piece) row.add<float>(job.sums, piece);
  const float share = 1 / static_cast<float>((end - begin) * job.layers);
  row.beside<float>(job.gauge.mean, 0, [&](float& value, float mean) { value = share * value - mean; });
  row.beside<float>(job.gauge.scale, 0, [](float& value, float scale) { value *= scale; });

  const auto report = [](float& place, float value) {
    if (lane() == 0) place = value;
  };
  report(job.measures.lengths[target], sqrtf(row.sum_of_squares()));
  for (int common = 0; common < job.gauge.common_rows; ++common) {
    report(job.measures.common[target * job.gauge.common_rows + common], row.dot(job.gauge.common, common));
  }
  for (int at = job.questions.starts[target]; at < job.questions.starts[target + 1]; ++at) {
    report(job.measures.own[at], row.dot(job.gauge.rows, job.questions.rows[at]));
  }
  const int place = job.questions.places[target];
  if (place < 0) return;
  float largest = 1e-30F;
  row.for_each([&](float value) { largest = fmaxf(largest, fabsf(value)); });
  const float step = warp_max(largest) / 127;
  report(job.measures.steps[place], step);
  row.for_each([inverse = 1 / step](float& value) { value = rintf(value * inverse); });
  row.write<std::int8_t>(job.measures.vectors, place);
}

}  // namespace

void launch(const AddAndNormalise& job, void* stream) {
  auto* kernel = add_and_normalise<float>;
  if (job.element == Element::fp16) kernel = add_and_normalise<__half>;
  if (job.element == Element::bf16) kernel = add_and_normalise<__nv_bfloat16>;
  start_warps(kernel, job, job.rows, stream);
}

void launch(const Score& job, void* stream) { start_warps(score, job, job.targets, stream); }

}  // namespace sensedrift::encoder::cuda
