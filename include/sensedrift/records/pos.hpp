#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sensedrift {

/// A part of speech. Senses have one of the first four. The numbers are stored in files.
enum class Pos : std::uint8_t { noun, verb, adjective, adverb, function, name, unknown };

constexpr std::size_t content_pos_count = 4;
constexpr std::size_t known_pos_count = 6;

constexpr std::array<std::string_view, known_pos_count + 1> pos_names{"noun",     "verb", "adjective", "adverb",
                                                                      "function", "name", "unknown"};

constexpr std::size_t index_of(Pos pos) { return static_cast<std::size_t>(pos); }
constexpr std::string_view name_of(Pos pos) { return pos_names.at(index_of(pos)); }
constexpr bool is_content(Pos pos) { return index_of(pos) < content_pos_count; }

}  // namespace sensedrift
