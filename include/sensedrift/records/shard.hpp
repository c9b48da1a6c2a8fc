#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sensedrift/records/pos.hpp"

namespace sensedrift {

/// Bytes of a text.
struct TextSpan {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

struct Word {
  std::uint32_t begin = 0;   ///< Bytes into the cleaned sentence.
  std::uint32_t size = 0;    ///< Bytes there.
  std::uint32_t offset = 0;  ///< Characters from the sentence's start in the original document.
  std::uint32_t length = 0;  ///< Characters there.
  std::uint32_t form = 0;    ///< In `Shard::forms`.

  [[nodiscard]] TextSpan span() const { return {begin, begin + size}; }
};

struct Sentence {
  std::uint32_t document = 0;  ///< In `Shard::documents`.
  std::uint64_t offset = 0;    ///< Characters into the original document.
  std::uint32_t begin = 0;     ///< Bytes into `Shard::text`.
  std::uint32_t size = 0;
  std::uint32_t first_word = 0;
  std::uint32_t words = 0;
  std::uint32_t original_size = 0;  ///< If it was respelled, it follows as it was read, after a line end.
};

/// A folded spelling of a word with what the corpus itself says of it, and how often it occurs so.
struct FormCount {
  std::string form;
  std::uint32_t count = 0;
  std::string lemma;
  Pos pos = Pos::unknown;

  /// Tells it from all others: the form alone, or form, lemma and part of speech between tabs.
  [[nodiscard]] std::string key() const {
    return lemma.empty() && pos == Pos::unknown ? form : form + '\t' + lemma + '\t' + std::string{name_of(pos)};
  }
  static std::string form_in(const std::string& key) { return key.substr(0, key.find('\t')); }
};

/// About 50,000 words of one year: the unit of work, and of random access to the text.
struct Shard {
  std::uint64_t id = 0;  ///< A hash of the content.
  std::int32_t year = 0;
  std::vector<std::string> documents;  ///< A name for each section.
  std::string text;
  std::vector<Sentence> sentences;
  std::vector<Word> words;
  std::vector<FormCount> forms;

  [[nodiscard]] std::string_view text_of(const Sentence& sentence) const {
    return std::string_view{text}.substr(sentence.begin, sentence.size);
  }
  [[nodiscard]] std::string_view original_of(const Sentence& sentence) const {
    return std::string_view{text}.substr(sentence.begin + sentence.size + 1, sentence.original_size);
  }
  [[nodiscard]] const Sentence& sentence_of(std::uint32_t word) const {
    return *std::prev(std::ranges::upper_bound(sentences, word, {}, &Sentence::first_word));
  }
  /// Several words of a sentence as one.
  [[nodiscard]] Word stretch(std::uint32_t first, std::uint32_t count) const {
    const auto &from = words.at(first), &to = words.at(first + count - 1);
    return {from.begin, to.begin + to.size - from.begin, from.offset, to.offset + to.length - from.offset, from.form};
  }
  [[nodiscard]] std::span<const Word> words_of(const Sentence& sentence) const {
    return std::span{words}.subspan(sentence.first_word, sentence.words);
  }
};

}  // namespace sensedrift
