#include "sensedrift/senses/examples.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sensedrift/base/unicode.hpp"
#include "sensedrift/text/clean.hpp"

namespace sensedrift::senses {
namespace {

TextSpan span_of(std::size_t begin, std::size_t size) {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(begin + size)};
}

Example with_word(const Example& example, const std::string& word) {
  return {std::string{example.text}.replace(example.span.begin, example.span.end - example.span.begin, word),
          span_of(example.span.begin, word.size())};
}

}  // namespace

Example definition_of(const inventory::Entry& entry) {
  return with_word({fmt::format(" : {}, {}", fmt::join(entry.synonyms, ", "), entry.sense.gloss), {}}, entry.spelling);
}

std::optional<Example> ExampleMaker::find(std::string_view lemma, std::string_view text) {
  auto plain = text::clean(text, {.wrapped = true}, lemmatizer_).text;
  if (const auto open = plain.find("[["), close = plain.find("]]", open); close != std::string::npos) {
    return Example{plain.erase(close, 2).erase(open, 2), span_of(open, close - open - 2)};
  }
  const auto standard = lemmatizer_.speller().standard(lemma);
  if (!lemmatizer_.language().spaces) {
    const auto at = plain.find(standard);
    return at == std::string::npos ? std::nullopt : std::optional{Example{plain, span_of(at, standard.size())}};
  }
  const auto parts = boundaries_.words(standard);
  const auto words = boundaries_.words(plain);
  const auto found = std::ranges::search(words, parts, [&](TextSpan word, TextSpan part) {
    const auto form = unicode::fold(word.in(plain));
    const auto wanted = part.in(standard);
    return form == wanted || std::ranges::contains(lemmatizer_.readings(form), wanted, &Reading::lemma);
  });
  if (found.empty()) return std::nullopt;
  return Example{plain, {found.front().begin, found.back().end}};
}

Examples ExampleMaker::examples(const inventory::Entry& entry, const Recipe& recipe) {
  Examples made;
  std::vector<Example> borrowed;
  for (const auto& text : entry.examples) {
    auto example = find(entry.spelling, text);
    if (example) {
      made.usable.push_back(std::move(*example));
      continue;
    }
    for (auto synonym = entry.synonyms.begin(); !example && synonym != entry.synonyms.end(); ++synonym) {
      example = find(*synonym, text);
    }
    if (!example) made.unmatched.push_back(text);
    if (example && recipe.all_sources) borrowed.push_back(with_word(*example, entry.spelling));
  }
  std::ranges::move(borrowed, std::back_inserter(made.usable));
  made.usable.resize(std::min(made.usable.size(), recipe.most_examples));
  return made;
}

}  // namespace sensedrift::senses
