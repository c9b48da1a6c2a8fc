#pragma once

#include <cstdint>

/// Free of libtorch, so that nvcc compiles it wherever there is a toolkit. A warp does each row, or each tile of them.
/// All pointers are on the device, and `stream` is a cudaStream_t of the current one.
namespace sensedrift::encoder::cuda {

enum class Element : std::uint8_t { fp32, fp16, bf16, fp8 };

/// A row is held in registers.
constexpr int widest_row = 1024;

/// Rows of a matrix: those with these numbers, or all in order.
struct Picked {
  const void* matrix;
  const std::int32_t* numbers = nullptr;
};

/// out = normalise(first + second) * scale + shift
struct AddAndNormalise {
  Element element;
  Picked first;
  Picked second;
  const void* scale;
  const void* shift;
  void* out;
  void* out_fp8;  ///< A copy, if it is not null.
  int rows;
  int width;
  float epsilon;
};

constexpr int tile_size = 16;

/// Up to `tile_size` queries of one sentence, and all its keys.
struct Tile {
  std::int32_t query, query_end, key, key_end;
};

/// In fp16, on tensor cores. The inputs must be readable, and finite, for `tile_size` rows past their ends.
struct Attend {
  const void* queries;
  const void* keys;
  const void* values;
  const Tile* tiles;
  void* out;
  bool out_in_fp8;
  int tile_count;
  int heads;
  int head_width;  ///< 32 or 64.
};

/// Averages each target's rows, and does what `encoder::measure` does. The names are those of its arguments.
struct Score {
  const float* sums;
  const std::int32_t* spans;
  int layers;
  int targets;
  int width;
  struct {
    const float *mean, *scale, *common, *rows;
    int common_rows;
  } gauge;
  struct {
    const std::int32_t *rows, *starts, *places;
  } questions;
  struct {
    float *lengths, *common, *own, *steps;
    std::int8_t* vectors;
  } measures;
};

void launch(const AddAndNormalise& job, void* stream);
void launch(const Attend& job, void* stream);
void launch(const Score& job, void* stream);

}  // namespace sensedrift::encoder::cuda
