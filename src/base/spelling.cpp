#include "sensedrift/base/spelling.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "sensedrift/base/unicode.hpp"

namespace sensedrift {
namespace {

std::u32string characters_of(std::string_view text) {
  constexpr std::size_t most = 100;
  std::u32string characters;
  for (std::size_t at = 0; at < text.size() && characters.size() < most;) characters += unicode::next(text, at);
  return characters;
}

std::size_t edits_between(const std::u32string& one, const std::u32string& other) {
  auto edits = std::views::iota(0UZ, other.size() + 1) | std::ranges::to<std::vector>();
  for (const auto character : one) {
    auto diagonal = edits[0]++;
    for (std::size_t at = 1; at < edits.size(); ++at) {
      const auto replaced = std::exchange(diagonal, edits[at]) + (character == other[at - 1] ? 0 : 1);
      edits[at] = std::min({replaced, edits[at] + 1, edits[at - 1] + 1});
    }
  }
  return edits.back();
}

}  // namespace

std::vector<std::string> spelled_like(std::string_view word, std::span<const std::string_view> words) {
  constexpr std::size_t most = 4;
  const auto wanted = characters_of(word);
  std::vector<std::pair<std::size_t, std::size_t>> ranked;
  ranked.reserve(words.size());
  for (const auto other : words) ranked.emplace_back(edits_between(wanted, characters_of(other)), ranked.size());
  std::ranges::sort(ranked);
  return ranked | std::views::take(most) | std::views::values |
         std::views::transform([&](std::size_t row) { return std::string{words[row]}; }) |
         std::ranges::to<std::vector>();
}

}  // namespace sensedrift
