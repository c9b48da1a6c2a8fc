#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sensedrift/records/pos.hpp"

namespace sensedrift {

/// A lemma in one part of speech: what a form may be an inflection of.
struct Reading {
  std::string lemma;
  Pos pos = Pos::unknown;
  std::uint32_t frequency = 0;  ///< Uses in the inventory's tagged text.
};

/// "went" is a form of the verb "go".
struct IrregularForm {
  std::string form;
  std::string lemma;
  Pos pos = Pos::unknown;
};

/// What an inventory knows of words, apart from their meanings.
struct Lexicon {
  std::vector<Reading> lemmas;
  std::vector<IrregularForm> irregular_forms;
};

}  // namespace sensedrift
