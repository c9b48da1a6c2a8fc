#include "sensedrift/senses/examples.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sensedrift/base/unicode.hpp"

namespace sensedrift::senses {
namespace {

Example with_word(std::string_view text, TextSpan replaced, const std::string& word) {
  return {fmt::format("{}{}{}", text.substr(0, replaced.begin), word, text.substr(replaced.end)),
          {replaced.begin, replaced.begin + static_cast<std::uint32_t>(word.size())}};
}

}  // namespace

std::optional<TextSpan> ExampleMaker::find(std::string_view lemma, std::string_view text) {
  const auto parts = boundaries_.words(lemma);
  const auto words = boundaries_.words(text);
  const auto found = std::ranges::search(words, parts, [&](TextSpan word, TextSpan part) {
    const auto form = unicode::fold(word.in(text));
    const auto wanted = unicode::fold(part.in(lemma));
    return form == wanted || std::ranges::count(lemmatizer_.readings(form), wanted, &Reading::lemma) > 0;
  });
  if (found.empty()) return std::nullopt;
  return TextSpan{found.front().begin, found.back().end};
}

std::vector<Example> ExampleMaker::examples(const inventory::Entry& entry, const Recipe& recipe) {
  std::vector<Example> own;
  std::vector<Example> borrowed;
  for (const auto& text : entry.examples) {
    if (const auto span = find(entry.spelling, text)) {
      own.push_back({text, *span});
      continue;
    }
    if (!recipe.all_sources) continue;
    for (const auto& synonym : entry.synonyms) {
      if (const auto span = find(synonym, text)) {
        borrowed.push_back(with_word(text, *span, entry.spelling));
        break;
      }
    }
  }
  std::ranges::move(borrowed, std::back_inserter(own));
  own.resize(std::min(own.size(), recipe.most_examples));
  if (recipe.all_sources) {
    const auto definition = fmt::format(" : {}, {}", fmt::join(entry.synonyms, ", "), entry.sense.gloss);
    own.push_back(with_word(definition, {}, entry.spelling));
  }
  return own;
}

}  // namespace sensedrift::senses
