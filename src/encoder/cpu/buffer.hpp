#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

#include <boost/align/aligned_allocator.hpp>
#include <sys/mman.h>

namespace sensedrift::encoder::cpu {

/// A load that crosses a line of the cache takes twice as long.
using Aligned = std::vector<float, boost::alignment::aligned_allocator<float, 64>>;

/// Zeroed memory, aligned for any vector, and in huge pages where it is large.
template <class Number>
class Buffer {
 public:
  /// What it held is lost if it has to grow.
  void reserve(std::size_t count) {
    if (count <= count_) return;
    constexpr std::size_t huge_page = std::size_t{1} << 21;
    const auto alignment = count * sizeof(Number) >= huge_page ? huge_page : 64;
    const auto bytes = (count * sizeof(Number) + alignment - 1) / alignment * alignment;
    data_.reset(static_cast<Number*>(std::aligned_alloc(alignment, bytes)));
    if (!data_) throw std::bad_alloc{};
    if (alignment == huge_page) madvise(data_.get(), count * sizeof(Number), MADV_HUGEPAGE);
    std::memset(static_cast<void*>(data_.get()), 0, count * sizeof(Number));
    count_ = count;
  }

  [[nodiscard]] Number* data() const { return data_.get(); }

 private:
  struct Free {
    void operator()(Number* data) const { std::free(data); }
  };
  std::unique_ptr<Number, Free> data_;
  std::size_t count_ = 0;
};

}  // namespace sensedrift::encoder::cpu
