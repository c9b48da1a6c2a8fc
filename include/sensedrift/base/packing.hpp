#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <ranges>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include <boost/pfr/core.hpp>

template <class Value>
concept EigenArray = requires(Value array) { array.resize(array.rows(), array.cols()); };

/// Values as bytes, for another rank of the same job or for a scratch file; never for what a run folder keeps.
/// It takes what can be copied bytewise, arrays of Eigen, and strings, vectors and plain structs of such.
namespace sensedrift {

template <class Value>
void pack_into(std::string& bytes, const Value& value) {
  if constexpr (std::is_trivially_copyable_v<Value>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (EigenArray<Value>) {
    pack_into(bytes, std::array{value.rows(), value.cols()});
    bytes.append(reinterpret_cast<const char*>(value.data()),
                 static_cast<std::size_t>(value.size()) * sizeof *value.data());
  } else if constexpr (!std::ranges::range<Value>) {
    boost::pfr::for_each_field(value, [&](const auto& field) { pack_into(bytes, field); });
  } else {
    using Element = Value::value_type;
    pack_into(bytes, std::uint64_t{value.size()});
    if constexpr (std::is_trivially_copyable_v<Element>) {
      bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(Element));
    } else {
      for (const auto& element : value) pack_into(bytes, element);
    }
  }
}

/// `bytes` moves past the value.
template <class Value>
void unpack_from(std::string_view& bytes, Value& value) {
  const auto need = [&](std::uint64_t size) {
    if (size > bytes.size()) throw std::runtime_error{"a scratch file of this run was cut short"};
  };
  const auto take = [&](void* target, std::size_t size) {
    need(size);
    if (size > 0) std::memcpy(target, bytes.data(), size);
    bytes.remove_prefix(size);
  };
  if constexpr (std::is_trivially_copyable_v<Value>) {
    take(&value, sizeof value);
  } else if constexpr (EigenArray<Value>) {
    std::array shape{value.rows(), value.cols()};
    take(shape.data(), sizeof shape);
    value.resize(shape[0], shape[1]);
    take(value.data(), static_cast<std::size_t>(value.size()) * sizeof *value.data());
  } else if constexpr (!std::ranges::range<Value>) {
    boost::pfr::for_each_field(value, [&](auto& field) { unpack_from(bytes, field); });
  } else {
    using Element = Value::value_type;
    std::uint64_t size = 0;
    take(&size, sizeof size);
    need(size);
    value.resize(size);
    if constexpr (std::is_trivially_copyable_v<Element>) {
      take(value.data(), size * sizeof(Element));
    } else {
      for (auto& element : value) unpack_from(bytes, element);
    }
  }
}

template <class Value>
std::string pack(const Value& value) {
  std::string bytes;
  pack_into(bytes, value);
  return bytes;
}

template <class Value>
Value unpack(std::string_view bytes) {
  Value value{};
  unpack_from(bytes, value);
  return value;
}

}  // namespace sensedrift
