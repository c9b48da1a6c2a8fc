#pragma once

#include <cstddef>
#include <string>
#include <string_view>

/// All text in the program is UTF-8.
namespace sensedrift::unicode {

/// The character at `position`, which moves past it. A malformed sequence gives U+FFFD.
char32_t next(std::string_view text, std::size_t& position);

/// The character before `position`, which moves to its start.
char32_t previous(std::string_view text, std::size_t& position);

void append(std::string& text, char32_t character);

constexpr bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

/// With U+FFFD for each malformed sequence.
std::string made_valid(std::string_view bytes);

std::size_t count_characters(std::string_view text);

bool starts_upper(std::string_view text);
bool starts_lower(std::string_view text);

/// In a letter, a mark or a digit.
bool ends_in_word(std::string_view text);

/// What words are compared by: NFKC with case folded, invisible characters dropped and a straight apostrophe.
std::string fold(std::string_view text);

}  // namespace sensedrift::unicode
