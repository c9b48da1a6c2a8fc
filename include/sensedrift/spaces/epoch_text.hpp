#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sensedrift/base/files.hpp"
#include "sensedrift/base/strings.hpp"

namespace sensedrift::spaces {

/// Whole sentences of one document, some hundred words: what is read, and shuffled, as one.
struct Passage {
  std::uint64_t hash = 0;      ///< Of its words.
  std::uint64_t document = 0;  ///< A hash of all its document's words.
  std::uint64_t offset = 0;    ///< It orders the passages of a document.
  std::uint64_t position = 0;  ///< These two count numbers in the file.
  std::uint32_t size = 0;
  std::uint32_t words = 0;  ///< With those that are too rare to be in the file.
};

/// An epoch's text as rows of its `words`, in a scratch file which goes away with the object. Nothing in it depends on
/// the order in which the text came.
struct EpochText {
  static constexpr std::uint32_t sentence_end = 0xFFFF'FFFF;

  std::unique_ptr<AtomicFile> file;
  std::vector<std::string> words;  ///< The most used first.
  std::vector<std::uint64_t> counts;
  std::vector<Passage> passages;

  /// All passages at once, for a text that no `TextWriter` made.
  void write(std::span<const std::uint32_t> rows) const;
};

std::uint64_t words_in(std::span<const Passage> passages);

/// Two halves of equal length that share one document at most.
std::array<std::vector<Passage>, 2> halves_of(std::vector<Passage> passages, std::uint64_t seed);

class TextWriter {
 public:
  explicit TextWriter(const std::filesystem::path& file);

  std::uint32_t number_of(std::string_view word);

  /// Sentences that follow each other from `offset` on. `document` is any number that tells it from the others.
  void begin_section(std::uint64_t document, std::uint64_t offset);
  void add_sentence(std::span<const std::uint32_t> numbers);

  EpochText finish(std::uint64_t fewest_uses, std::size_t most_words) &&;

 private:
  struct Section {
    std::uint64_t document = 0;
    std::uint64_t offset = 0;
    std::uint64_t position = 0;
    std::uint64_t size = 0;
  };

  void write_passages(EpochText& text, std::span<const std::uint32_t> row_of);

  std::filesystem::path name_;
  AtomicFile file_;  ///< All words, as they came.
  std::ofstream stream_;
  StringMap<std::uint32_t> numbers_;
  std::vector<std::uint64_t> counts_;
  std::vector<Section> sections_;
};

/// For one thread.
class PassageReader {
 public:
  explicit PassageReader(const EpochText& text);

  /// Rows of its words, with `sentence_end` after each sentence. Valid until the next call.
  std::span<const std::uint32_t> read(const Passage& passage);

 private:
  const EpochText& text_;
  std::ifstream stream_;
  std::vector<std::uint32_t> rows_;
};

}  // namespace sensedrift::spaces
