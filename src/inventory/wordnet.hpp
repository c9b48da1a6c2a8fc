#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sensedrift/base/files.hpp"
#include "sensedrift/inventory/entry.hpp"
#include "sensedrift/records/language.hpp"
#include "sensedrift/records/lexicon.hpp"

namespace sensedrift::inventory {

/// A WordNet database. Only its index is held in memory.
///
/// WordNet gives some plurals an entry of their own, such as "relations". Their senses belong to the singular here,
/// if that is the more common word. "species" stays apart from "specie".
class WordNet {
 public:
  /// The database in a folder, or under it as wordnet/ or dict/. Empty if there is none.
  static std::filesystem::path find(const std::filesystem::path& folder);

  WordNet(std::filesystem::path database, std::span<const SuffixRule> rules);
  WordNet(const WordNet&) = delete;
  WordNet& operator=(const WordNet&) = delete;
  ~WordNet() = default;

  [[nodiscard]] std::vector<std::filesystem::path> files() const;
  [[nodiscard]] Lexicon lexicon() const;
  [[nodiscard]] std::size_t count_senses(std::string_view lemma) const;

  /// By part of speech and rank.
  [[nodiscard]] std::vector<Entry> entries(std::string_view lemma) const;

  /// Gives an entry of another language the gloss and the topic of a synset such as "02131777-v", if there is one.
  void lend_gloss(Entry& entry, std::string_view synset) const;

 private:
  /// A line of index.sense. The views point into `index_text_` and `lemma_text_`.
  struct IndexLine {
    std::string_view lemma;
    std::string_view key;
    Pos pos = Pos::unknown;
    std::uint32_t position = 0;  ///< Of its synset in the data file.
    std::uint32_t rank = 0;
    std::uint32_t frequency = 0;
  };

  [[nodiscard]] std::span<const IndexLine> lines_of(std::string_view lemma) const;
  [[nodiscard]] std::span<const IndexLine* const> members_of(Pos pos, std::uint32_t position) const;
  [[nodiscard]] std::span<const IndexLine> nouns_of(std::string_view lemma) const;
  [[nodiscard]] std::span<const IndexLine> plural_of(std::string_view lemma) const;
  void add_synset(Entry& entry, std::uint32_t position) const;
  void add_pointer(Entry& entry, std::string_view symbol, Pos pos, std::uint32_t position) const;

  std::filesystem::path database_;
  std::vector<SuffixRule> rules_;
  std::vector<MappedFile> data_;  ///< For each part of speech.
  std::string index_text_;
  std::string lemma_text_;  ///< The same with spaces for underscores.
  std::vector<IndexLine> index_;
  std::vector<const IndexLine*> by_synset_;
};

}  // namespace sensedrift::inventory
