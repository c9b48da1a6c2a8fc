#pragma once

#include <cstdint>
#include <functional>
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
};

/// A file of configs/languages/. All its words are folded.
struct Language {
  std::uint64_t hash = 0;
  std::string code;
  std::set<std::string, std::less<>> abbreviations;  ///< Without the full stop; a sentence goes on after one.
  std::set<std::string, std::less<>> function_words;
  std::set<std::string, std::less<>> old_hyphens;  ///< Words that are now written without theirs.
  std::vector<std::string> clitics;                ///< Endings that are no part of the word, such as "'s".
  std::string negation;                            ///< An ending that is cut only from a function word, such as "n't".
  std::vector<SuffixRule> suffix_rules;
};

}  // namespace sensedrift
