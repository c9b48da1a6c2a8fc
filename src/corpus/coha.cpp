#include "sensedrift/corpus/coha.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/text/clean.hpp"

namespace sensedrift::corpus::coha {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool is_break(std::string_view token) {
  constexpr auto breaks = std::to_array<std::string_view>({"@", "<p>", "<P>", "<h>", "<H>", "</p>", "</P>"});
  return std::ranges::count(breaks, token) > 0 || has_header(token);
}

/// `name` is what stands between & and ;.
std::optional<char32_t> entity(std::string_view name) {
  constexpr auto named = std::to_array<std::pair<std::string_view, char32_t>>({
      {"amp", '&'},
      {"lt", '<'},
      {"gt", '>'},
      {"quot", '"'},
      {"apos", '\''},
      {"nbsp", ' '},
      {"mdash", U'—'},
      {"ndash", U'–'},
      {"lsquo", U'‘'},
      {"rsquo", U'’'},
      {"ldquo", U'“'},
      {"rdquo", U'”'},
      {"hellip", U'…'},
      {"eacute", U'é'},
      {"pound", U'£'},
      {"deg", U'°'},
      {"frac12", U'½'},
  });
  if (const auto* found = std::ranges::find(named, name, &decltype(named)::value_type::first); found != named.end()) {
    return found->second;
  }
  if (!name.starts_with('#')) return std::nullopt;
  const bool hexadecimal = name.starts_with("#x") || name.starts_with("#X");
  name.remove_prefix(hexadecimal ? 2 : 1);
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number, hexadecimal ? 16 : 10);
  const bool is_character = number <= 0x10FFFF && (number < 0xD800 || number > 0xDFFF);
  if (error != std::errc{} || end != name.data() + name.size() || !is_character) return std::nullopt;
  return number <= ' ' ? U' ' : number;
}

void replace(std::string& out, std::string_view original, char32_t character) {
  unicode::append(out, character);
  for (auto rest = unicode::count_characters(original); rest > 1; --rest) unicode::append(out, text::filler);
}

void append_decoded(std::string& out, std::string_view token) {
  constexpr std::size_t longest_entity = 10;
  for (auto start = token.find('&'); start != std::string_view::npos; start = token.find('&')) {
    out += token.substr(0, start);
    token.remove_prefix(start);
    const auto end = token.substr(0, longest_entity).find(';');
    const auto character = end == std::string_view::npos ? std::nullopt : entity(token.substr(1, end - 1));
    const auto original = token.substr(0, character ? end + 1 : 1);
    replace(out, original, character.value_or('&'));
    token.remove_prefix(original.size());
  }
  out += token;
}

}  // namespace

std::optional<int> year_in(std::string_view file_name) {
  const auto folded = unicode::fold(file_name);
  const auto parts = split(folded, "_.");
  if (parts.size() != 4 || parts[1].size() != 4 || parts[3] != "txt" || !parse_number<long>(parts[2]) ||
      parse_number<long>(parts[0])) {
    return std::nullopt;
  }
  return parse_number<int>(parts[1]);
}

bool has_header(std::string_view first_bytes) {
  if (first_bytes.starts_with(byte_order_mark)) first_bytes.remove_prefix(byte_order_mark.size());
  first_bytes = trim(first_bytes);
  return (first_bytes.starts_with("@@") || first_bytes.starts_with("##")) && first_bytes.size() > 2 &&
         first_bytes[2] >= '0' && first_bytes[2] <= '9';
}

std::string Markup::blank_out(std::string_view chunk) {
  std::string out;
  out.reserve(chunk.size());
  std::size_t copied = 0;
  for (const auto token : split(chunk, " \r\n")) {
    const auto begin = static_cast<std::size_t>(token.data() - chunk.data());
    out += chunk.substr(copied, begin - copied);
    copied = begin + token.size();
    const bool is_leftover = tokens_seen_ < 2 && (token == "txt" || token == "##");
    tokens_seen_ = std::min(tokens_seen_ + 1, 2);
    if (is_leftover || is_break(token)) {
      replace(out, token, text::hard_break);
    } else {
      append_decoded(out, token);
    }
  }
  out += chunk.substr(copied);
  return out;
}

}  // namespace sensedrift::corpus::coha
