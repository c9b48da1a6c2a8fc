#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace sensedrift {

/// A 64-bit digest of a sequence of values, the same on every machine and in every release.
class Hasher {
 public:
  Hasher& add(std::string_view bytes);
  Hasher& add_file(const std::filesystem::path& file);

  template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  Hasher& add(Number number) {
    return add(std::string_view{reinterpret_cast<const char*>(&number), sizeof number});
  }

  template <std::ranges::sized_range Range>
    requires(!std::is_convertible_v<Range, std::string_view>)
  Hasher& add(const Range& range) {
    add(std::uint64_t{std::ranges::size(range)});
    for (const auto& element : range) add(element);
    return *this;
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0;
};

template <class... Values>
std::uint64_t hash_of(const Values&... values) {
  Hasher hasher;
  (hasher.add(values), ...);
  return hasher.value();
}

/// The numbers below `count` in the order of their hashes: a shuffle that needs no seed.
std::vector<std::size_t> order_by_hash(std::size_t count, const std::function<std::uint64_t(std::size_t)>& hash);

/// Sixteen hexadecimal digits, as in file names.
std::string hex(std::uint64_t hash);

}  // namespace sensedrift
