#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "sensedrift/inventory/entry.hpp"
#include "sensedrift/inventory/tagged_text.hpp"
#include "sensedrift/records/language.hpp"
#include "sensedrift/records/lexicon.hpp"

namespace sensedrift::inventory {

class WordNet;
struct Dictionary;

/// The senses of any number of dictionaries and tagged corpora. Those with the same key are one sense.
///
/// For English, WordNet and SemCor stand behind every inventory. They give it no senses, but they know inflections,
/// parts of speech and fixed expressions.
class Inventory {
 public:
  /// `installed` is the folder with wordnet/ and semcor/.
  Inventory(std::span<const std::filesystem::path> sources, const Language& language,
            const std::filesystem::path& installed);
  Inventory(const Inventory&) = delete;
  Inventory& operator=(const Inventory&) = delete;
  ~Inventory();

  [[nodiscard]] bool is_empty() const { return !wordnet_ && listed_.empty(); }

  /// Whether it has text from which parts of speech can be learned.
  [[nodiscard]] bool has_semcor() const { return !semcor_files_.empty(); }

  /// Those that are not of a WordNet folder.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

  /// Of the content of its files.
  [[nodiscard]] std::uint64_t hash() const;

  [[nodiscard]] Lexicon lexicon() const;

  [[nodiscard]] std::size_t count_senses(std::string_view lemma) const;

  /// Whether it has several senses, besides the bearers of it as a name.
  [[nodiscard]] bool is_ambiguous(std::string_view lemma) const;

  /// In the order of the dictionaries.
  [[nodiscard]] std::vector<Entry> entries(std::string_view lemma) const;

  /// Its own, or else those of the WordNet behind it.
  [[nodiscard]] std::vector<Entry> any_entries(std::string_view lemma) const;

  /// Reads it anew at each call.
  [[nodiscard]] std::vector<TaggedSentence> read_semcor() const;

  /// The sentences of the other tagged corpora.
  [[nodiscard]] const std::vector<TaggedSentence>& tagged_text() const { return tagged_text_; }

 private:
  void add(Dictionary dictionary, const Language& language);
  [[nodiscard]] std::span<const Entry> listed(std::string_view lemma) const;

  std::shared_ptr<const WordNet> wordnet_;
  std::shared_ptr<const WordNet> background_;
  std::vector<Entry> listed_;  ///< By lemma.
  std::vector<IrregularForm> forms_;
  std::vector<TaggedSentence> tagged_text_;
  std::vector<std::filesystem::path> files_;
  std::vector<std::filesystem::path> semcor_files_;
  std::uint32_t dictionaries_ = 0;
};

}  // namespace sensedrift::inventory
