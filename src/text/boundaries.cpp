#include "sensedrift/text/boundaries.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include <unicode/ubrk.h>
#include <unicode/utext.h>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"

namespace sensedrift::text {
namespace {

constexpr std::uint32_t longest_word = 255;
constexpr std::size_t longest_abbreviation = 24;

void check(UErrorCode status) {
  if (U_FAILURE(status) != 0) throw std::runtime_error{std::string{"ICU cannot split text: "} + u_errorName(status)};
}

class BreakIterator {
 public:
  BreakIterator(UBreakIteratorType type, const std::string& locale) {
    UErrorCode status = U_ZERO_ERROR;
    iterator_.adoptInstead(ubrk_open(type, locale.c_str(), nullptr, 0, &status));
    check(status);
  }

  /// Visits each part of the text with ICU's status for it.
  void for_each_part(std::string_view text, const auto& visit) {
    UErrorCode status = U_ZERO_ERROR;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is given the size
    text_.adoptInstead(utext_openUTF8(text_.orphan(), text.data(), std::ssize(text), &status));
    auto* iterator = iterator_.getAlias();
    ubrk_setUText(iterator, text_.getAlias(), &status);
    check(status);
    for (auto begin = ubrk_first(iterator), end = ubrk_next(iterator); end != UBRK_DONE; end = ubrk_next(iterator)) {
      visit(TextSpan{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)}, ubrk_getRuleStatus(iterator));
      begin = end;
    }
  }

 private:
  icu::LocalUTextPointer text_;
  icu::LocalUBreakIteratorPointer iterator_;
};

bool is_in_abbreviation(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '.' || byte >= 0xC3; }

/// "J" and "U.S"
bool is_initials(std::string_view word) {
  const auto parts = split(word, ".");
  return !parts.empty() && std::ranges::all_of(parts, [](std::string_view part) {
    return unicode::count_characters(part) == 1 && (unicode::starts_upper(part) || unicode::starts_lower(part));
  });
}

/// ICU ends a sentence after "Mr.", "U.S." and "Why?" even where it goes on.
bool goes_on(std::string_view before, std::string_view after, const Language& language) {
  if (before.ends_with('\n')) return false;
  if (unicode::starts_lower(after)) return true;
  before = trim(before);
  if (!before.ends_with('.')) return false;
  before = trim(before.substr(0, before.size() - 1));
  auto begin = before.size();
  while (begin > 0 && before.size() - begin < longest_abbreviation) {
    auto start = begin;
    const auto character = unicode::previous(before, start);
    if (character >= 0x2000 || !is_in_abbreviation(static_cast<unsigned char>(before[start]))) break;
    begin = start;
  }
  const auto word = before.substr(begin);
  if (language.abbreviations.contains(unicode::fold(word))) return true;
  if (language.stop_after_ordinals && word.size() <= 2 && parse_number<int>(word)) return true;
  if (!is_initials(word)) return false;
  // "the U.S. Army" goes on, "in the U.S. The war" does not.
  return !language.function_words.contains(unicode::fold(after.substr(0, after.find_first_of(" ,\n"))));
}

TextSpan without_clitic(TextSpan word, std::string_view sentence, const Language& language) {
  const auto text = word.in(sentence);
  for (const std::string_view apostrophe : {"'", "’"}) {
    const auto at = text.rfind(apostrophe);
    if (at == std::string_view::npos || at == 0) continue;
    if (std::ranges::contains(language.clitics, unicode::fold(text.substr(at)))) {
      return {word.begin, word.begin + static_cast<std::uint32_t>(at)};
    }
    if (unicode::starts_character(text[at - 1]) && unicode::fold(text.substr(at - 1)) == language.negation &&
        language.function_words.contains(unicode::fold(text.substr(0, at - 1)))) {
      return {word.begin, word.begin + static_cast<std::uint32_t>(at - 1)};
    }
  }
  return word;
}

/// ICU takes "plant.The", which scans are full of, for one word like "U.S" and "3.14". This is where its first ends.
std::uint32_t end_before_missing_space(TextSpan word, std::string_view sentence) {
  const auto is_letter = [&](std::uint32_t at) { return std::isalpha(static_cast<unsigned char>(sentence[at])) != 0; };
  for (auto at = word.begin + 2; at + 1 < word.end; ++at) {
    if ((sentence[at] == '.' || sentence[at] == ':') && is_letter(at - 2) && is_letter(at - 1) && is_letter(at + 1)) {
      return at;
    }
  }
  return word.end;
}

TextSpan without_ends(TextSpan span, std::string_view text, std::string_view unwanted) {
  while (span.begin < span.end && unwanted.contains(text[span.begin])) ++span.begin;
  while (span.begin < span.end && unwanted.contains(text[span.end - 1])) --span.end;
  return span;
}

}  // namespace

struct Boundaries::Iterators {
  BreakIterator sentences;
  BreakIterator words;
};

Boundaries::Boundaries(const Language& language)
    : language_{language},
      iterators_{std::make_unique<Iterators>(BreakIterator{UBRK_SENTENCE, language.code},
                                             BreakIterator{UBRK_WORD, language.code})} {}

Boundaries::~Boundaries() = default;

std::vector<TextSpan> Boundaries::sentences(std::string_view text) {
  std::vector<TextSpan> found;
  iterators_->sentences.for_each_part(text, [&](TextSpan part, int /*status*/) {
    if (!found.empty() && goes_on(found.back().in(text), part.in(text), language_)) {
      found.back().end = part.end;
    } else {
      found.push_back(part);
    }
  });
  for (auto& sentence : found) sentence = without_ends(sentence, text, " \n");
  std::erase_if(found, [](TextSpan sentence) { return sentence.begin == sentence.end; });
  return found;
}

std::vector<TextSpan> Boundaries::words(std::string_view sentence) {
  std::vector<TextSpan> found;
  const auto add = [&](TextSpan part) {
    if (part.end - part.begin > longest_word) return;
    // Plain text marks _italics_ so, and ICU takes the marks for letters.
    const auto word = without_clitic(without_ends(part, sentence, "_"), sentence, language_);
    const bool is_loose_clitic =
        word.begin > 0 && sentence[word.begin - 1] == '\'' && word.end - word.begin <= 2 &&
        std::ranges::contains(language_.clitics, unicode::fold(TextSpan{word.begin - 1, word.end}.in(sentence)));
    if (word.begin < word.end && !is_loose_clitic) found.push_back(word);
  };
  iterators_->words.for_each_part(sentence, [&](TextSpan part, int status) {
    while (status >= UBRK_WORD_NONE_LIMIT && part.begin < part.end) {
      const auto end = end_before_missing_space(part, sentence);
      add({part.begin, end});
      part.begin = end + 1;
    }
  });
  return found;
}

}  // namespace sensedrift::text
