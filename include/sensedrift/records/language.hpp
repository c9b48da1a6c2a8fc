#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "sensedrift/records/pos.hpp"

namespace sensedrift {

/// "ies" to "y", for nouns.
struct SuffixRule {
  Pos pos = Pos::noun;
  std::string suffix;
  std::string replacement;

  /// Empty if the form does not have the suffix. "pass" is no plural of "pas".
  [[nodiscard]] std::string lemma_of(std::string_view form) const {
    if (!form.ends_with(suffix)) return {};
    const auto stem = form.substr(0, form.size() - suffix.size());
    const bool doubles_letter = suffix.size() == 1 && stem.ends_with(suffix);
    return doubles_letter || stem.size() + replacement.size() < 2 ? std::string{} : std::string{stem} + replacement;
  }

  /// `lemma` ends with the replacement.
  [[nodiscard]] std::string inflect(std::string_view lemma) const {
    return std::string{lemma.substr(0, lemma.size() - replacement.size())} + suffix;
  }
};

struct Respelling {
  std::string variant;
  std::string standard;
};

/// A file of configs/languages/, with the user's own spellings. All its words are folded.
struct Language {
  std::uint64_t hash = 0;
  std::string code;
  std::string model;
  bool has_wordnet = false;  ///< The default inventory is for it.
  bool spaces = true;        ///< Whether it is written with spaces between words.
  std::string lemmas;        ///< The name of its public table of lemmas.

  std::string script_transform;          ///< An ICU transform, applied to each character.
  std::vector<Respelling> letters;       ///< Replaced anywhere.
  std::vector<Respelling> spellings;     ///< Replaced as whole words,
  std::vector<std::string> inflections;  ///< also with one of these endings.

  std::set<std::string, std::less<>> abbreviations;  ///< Without the full stop; a sentence goes on after one.
  std::set<std::string, std::less<>> function_words;
  std::set<std::string, std::less<>> particles;  ///< With which a verb is an expression, such as "up".
  std::vector<std::string> expressions;          ///< Fixed ones, besides the inventory's.
  std::string genitive;                          ///< "of".
  bool stop_after_ordinals = false;              ///< As in "am 3. März".
  std::vector<std::string> clitics;              ///< Endings that are no part of the word, such as "'s".
  std::string negation;                          ///< An ending that is cut only from a function word, such as "n't".
  std::vector<SuffixRule> suffix_rules;
};

}  // namespace sensedrift
