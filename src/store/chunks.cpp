#include "store/chunks.hpp"

#include <memory>

#include <libdeflate.h>

namespace sensedrift::store {
namespace {

template <std::size_t Planes>
void interleave(const char* first_plane, std::size_t plane_size, std::span<char> out) {
  char* __restrict values = out.data();
  for (std::size_t value = 0; value < out.size() / Planes; ++value) {
    for (std::size_t plane = 0; plane < Planes; ++plane) {
      values[value * Planes + plane] = first_plane[plane * plane_size + value];
    }
  }
}

}  // namespace

std::vector<std::string> compress_chunks(std::string_view bytes, const Chunking& chunking) {
  thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor{
      libdeflate_alloc_compressor(1), libdeflate_free_compressor};
  const auto size = chunking.chunk_rows * chunking.row_bytes;
  const auto planes = chunking.shuffled_size;
  std::vector<std::string> chunks;
  std::string shuffled;
  for (; !bytes.empty(); bytes.remove_prefix(std::min(size, bytes.size()))) {
    shuffled.assign(size, '\0');
    const auto values = std::min(size, bytes.size()) / planes;
    for (std::size_t plane = 0; plane < planes; ++plane) {
      char* out = &shuffled[plane * size / planes];
      for (std::size_t value = 0; value < values; ++value) out[value] = bytes[value * planes + plane];
    }
    auto& chunk = chunks.emplace_back(libdeflate_zlib_compress_bound(compressor.get(), size), '\0');
    chunk.resize(libdeflate_zlib_compress(compressor.get(), shuffled.data(), size, chunk.data(), chunk.size()));
  }
  return chunks;
}

bool expand_chunk(std::string_view chunk, const Chunking& chunking, std::size_t skipped, std::span<char> out) {
  thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor{
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
  thread_local std::string shuffled;
  shuffled.resize(chunking.chunk_rows * chunking.row_bytes);
  if (libdeflate_zlib_decompress(decompressor.get(), chunk.data(), chunk.size(), shuffled.data(), shuffled.size(),
                                 nullptr) != LIBDEFLATE_SUCCESS) {
    return false;
  }
  const auto planes = chunking.shuffled_size;
  const auto join = planes == 1   ? interleave<1>
                    : planes == 2 ? interleave<2>
                    : planes == 4 ? interleave<4>
                                  : interleave<8>;
  join(&shuffled[skipped / planes], shuffled.size() / planes, out);
  return true;
}

}  // namespace sensedrift::store
