#include "sensedrift/base/hash.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <xxhash.h>

#include "sensedrift/base/files.hpp"

namespace sensedrift {

Hasher& Hasher::add(std::string_view bytes) {
  state_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), state_);
  return *this;
}

Hasher& Hasher::add_file(const std::filesystem::path& file) {
  read_in_chunks(file, [this](std::string_view chunk) { add(chunk); });
  return *this;
}

std::vector<std::size_t> order_by_hash(std::size_t count, const std::function<std::uint64_t(std::size_t)>& hash) {
  std::vector<std::size_t> order(count);
  std::ranges::iota(order, 0);
  std::vector<std::uint64_t> hashes(count);
  std::ranges::transform(order, hashes.begin(), hash);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return hashes[index]; });
  return order;
}

std::string hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace sensedrift
