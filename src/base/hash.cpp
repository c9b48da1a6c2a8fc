#include "sensedrift/base/hash.hpp"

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

std::string hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace sensedrift
