#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sensedrift/records/catalog.hpp"
#include "sensedrift/records/pos.hpp"

namespace sensedrift {

/// One reading of a form that the corpus has.
struct FormReading {
  std::string form;  ///< `FormCount::key`.
  std::string lemma;
  Pos pos = Pos::unknown;
  std::uint32_t frequency = 0;  ///< As in `Reading`.
};

/// What may follow a phrase and make it an ordinary run of words.
enum class Ending : std::uint8_t {
  closed,     ///< Nothing.
  noun,       ///< The genitive: "in time of war".
  adjective,  ///< That, or any content word: "in public affairs".
};

/// Words in a row that are a target together, or are counted apart.
struct Phrase {
  std::string words;        ///< Forms, with spaces between them.
  Pos kind = Pos::unknown;  ///< A name, an expression, or unknown if its words keep their senses.
  Ending ending = Ending::closed;
};

/// The sense, or the kind of use, that the user gave a word in one place.
struct Correction {
  std::string word;
  std::string document;
  std::uint64_t offset = 0;
  std::string sense;
};

struct YearSummary {
  std::int32_t year = 0;
  std::uint64_t words = 0;
  std::uint64_t pieces = 0;  ///< Of its words, without punctuation.
  std::uint64_t unknown_pieces = 0;
};

/// About so many uses of each target keep their vectors.
constexpr std::uint64_t sampled_uses = 2000;

/// What is to be tagged.
struct Plan {
  std::uint64_t made_from = 0;
  std::vector<ShardEntry> shards;    ///< By year.
  std::vector<std::string> targets;  ///< Sorted.
  /// All readings of each form that may be a target, by form: "saw" brings "see" along as a rival.
  std::vector<FormReading> readings;
  std::vector<YearSummary> years;  ///< Those with text, in order.
  std::vector<float> uses;         ///< How many of each target will be tagged, about.
  /// The share of uses that is tagged: a row for each target, a column for each year. Empty if all are.
  std::vector<float> tag_rates;
  /// The same for the share of those whose vector is kept.
  std::vector<float> sample_rates;
  std::vector<Phrase> phrases;
  std::vector<Correction> corrections;
  /// For each target, a hash of the corrections and the sampling that its tags depend on.
  std::vector<std::uint64_t> versions;

  [[nodiscard]] bool samples_all(std::size_t target) const {
    return std::ranges::min(std::span{sample_rates}.subspan(target * years.size(), years.size())) >= 1;
  }
};

}  // namespace sensedrift
