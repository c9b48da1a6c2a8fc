#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/records/language.hpp"
#include "sensedrift/records/lexicon.hpp"

namespace sensedrift::text {

/// Finds what a folded form may be an inflection of, by WordNet's method: the form itself, then a list of irregular
/// forms or else rules for suffixes. Only the context can choose among the readings.
class Lemmatizer {
 public:
  /// `language` must outlive it.
  Lemmatizer(const Language& language, const Lexicon& lexicon);

  [[nodiscard]] std::vector<Reading> readings(std::string_view form) const;

  [[nodiscard]] bool is_word(std::string_view form) const;
  [[nodiscard]] const Language& language() const { return language_; }

 private:
  struct Entry {
    Pos pos = Pos::unknown;
    std::uint32_t frequency = 0;
  };

  /// Whether there is such a lemma.
  bool add(std::vector<Reading>& readings, std::string_view lemma, Pos pos) const;
  void add_regular(std::vector<Reading>& readings, std::string_view form, Pos pos) const;

  const Language& language_;
  StringMap<std::vector<Entry>> lemmas_;
  StringMap<std::vector<IrregularForm>> irregular_;
};

}  // namespace sensedrift::text
