#include "sensedrift/base/unicode.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace sensedrift::unicode {
namespace {

UChar32 first_character(std::string_view text) {
  std::size_t position = 0;
  return text.empty() ? 0 : static_cast<UChar32>(next(text, position));
}

}  // namespace

char32_t next(std::string_view text, std::size_t& position) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data()) + position;
  const auto available = static_cast<std::int32_t>(std::min<std::size_t>(text.size() - position, U8_MAX_LENGTH));
  std::int32_t size = 0;
  UChar32 character = 0;
  U8_NEXT_OR_FFFD(bytes, size, available, character);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro
  position += static_cast<std::size_t>(size);
  return static_cast<char32_t>(character);
}

char32_t previous(std::string_view text, std::size_t& position) {
  --position;
  while (position > 0 && !starts_character(text[position])) --position;
  return static_cast<char32_t>(first_character(text.substr(position)));
}

void append(std::string& text, char32_t character) {
  std::array<std::uint8_t, U8_MAX_LENGTH> bytes{};
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, character);
  text.append(reinterpret_cast<const char*>(bytes.data()), size);
}

std::string made_valid(std::string_view bytes) {
  std::string text;
  for (std::size_t position = 0; position < bytes.size();) append(text, next(bytes, position));
  return text;
}

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

bool starts_upper(std::string_view text) { return u_isupper(first_character(text)) != 0; }

bool starts_lower(std::string_view text) { return u_islower(first_character(text)) != 0; }

bool ends_in_word(std::string_view text) {
  auto end = text.size();
  if (end == 0) return false;
  return (U_GET_GC_MASK(static_cast<UChar32>(previous(text, end))) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) != 0;
}

std::string fold(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  static const auto* const folding = icu::Normalizer2::getNFKCCasefoldInstance(status);
  std::string folded;
  icu::StringByteSink<std::string> sink{&folded};
  if (folding != nullptr) {
    folding->normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr, status);
  }
  if (U_FAILURE(status) != 0) throw std::runtime_error{std::string{"ICU cannot fold text: "} + u_errorName(status)};
  constexpr std::string_view curly = "’";
  for (auto at = folded.find(curly); at != std::string::npos; at = folded.find(curly, at)) {
    folded.replace(at, curly.size(), "'");
  }
  return folded;
}

}  // namespace sensedrift::unicode
