#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// What HDF5's own shuffle and deflate filters do, but several times as fast, and while other threads use the library.
namespace sensedrift::store {

/// How an array is cut and filtered. Deflate has a checksum of its own; vectors do not compress, and get HDF5's.
struct Chunking {
  Chunking(std::size_t rows, std::size_t row_width, std::size_t value_size, bool are_strings)
      : width{row_width},
        row_bytes{width * value_size},
        chunk_rows{std::max<std::size_t>(std::clamp<std::size_t>(rows * row_bytes, 1 << 10, 1 << 18) / row_bytes, 1)},
        shuffled_size{are_strings ? 1 : value_size},
        is_compressed{width < 32} {}

  std::size_t width;
  std::size_t row_bytes;
  std::size_t chunk_rows;
  std::size_t shuffled_size;
  bool is_compressed;
};

std::vector<std::string> compress_chunks(std::string_view bytes, const Chunking& chunking);

/// Fills `out` from the chunk's values, of which it skips some bytes. False if the chunk is damaged.
bool expand_chunk(std::string_view chunk, const Chunking& chunking, std::size_t skipped, std::span<char> out);

}  // namespace sensedrift::store
