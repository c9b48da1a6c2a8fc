#pragma once

#include <string_view>
#include <vector>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/records/language.hpp"
#include "sensedrift/records/lexicon.hpp"
#include "sensedrift/records/shard.hpp"
#include "sensedrift/text/lemma_table.hpp"
#include "sensedrift/text/speller.hpp"

namespace sensedrift::text {

struct LemmaTables {
  LemmaTable users;
  LemmaTable published;
};

/// Finds what a folded form may be an inflection of. Only the context can choose among the readings.
///
/// The corpus's own annotation comes first, and then the user's table. After that the inventory's lemmas are found by
/// WordNet's method (the form itself, then a list of irregular forms or else rules for suffixes) or in the published
/// table.
class Lemmatizer {
 public:
  /// `language` must outlive it.
  Lemmatizer(const Language& language, const Lexicon& lexicon, LemmaTables tables = {});

  /// Those that the inventory has.
  [[nodiscard]] std::vector<Reading> readings(std::string_view form) const;
  [[nodiscard]] std::vector<Reading> readings(const FormCount& form) const;

  /// For a form without readings.
  [[nodiscard]] std::string lemma_without_senses(const FormCount& form) const;

  /// Without a context: the reading that the inventory has met most often.
  [[nodiscard]] std::string likeliest_lemma(const FormCount& form) const;

  [[nodiscard]] bool is_word(std::string_view form) const;
  [[nodiscard]] const Language& language() const { return language_; }
  [[nodiscard]] const Speller& speller() const { return speller_; }

 private:
  struct Entry {
    Pos pos = Pos::unknown;
    std::uint32_t frequency = 0;
  };

  /// Whether there is such a lemma.
  bool add(std::vector<Reading>& readings, std::string_view lemma, Pos pos) const;
  void add_regular(std::vector<Reading>& readings, std::string_view form, Pos pos) const;
  [[nodiscard]] std::vector<Reading> readings_of_lemma(std::string_view lemma) const;

  const Language& language_;
  Speller speller_;
  LemmaTables tables_;
  StringMap<std::vector<Entry>> lemmas_;
  StringMap<std::vector<IrregularForm>> irregular_;
};

}  // namespace sensedrift::text
