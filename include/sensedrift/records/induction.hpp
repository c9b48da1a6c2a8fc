#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sensedrift/records/sense.hpp"

namespace sensedrift {

/// What `induce` finds in the sampled vectors; docs/induction.md describes it.

/// The `Sense::usage` of a sense that was found in the corpus.
constexpr std::string_view induced_usage = "induced";

/// A cluster of a word's uses that may be a sense which the inventory lacks.
struct Proposal {
  std::uint32_t target = 0;  ///< In `Plan::targets`.
  std::string key;
  Pos pos = Pos::unknown;
  std::string contexts;  ///< Its distinctive context words.
  std::string nearest;   ///< The key of the sense that most of its uses were given; empty if they fit none.
  std::string nearest_gloss;
  float fit = 0;  ///< The mean cosine of its uses with their best senses.
};

/// A sampled use of a proposal.
struct ProposedUse {
  std::uint32_t proposal = 0;
  std::uint32_t document = 0;  ///< In `Catalog::documents`.
  std::uint64_t offset = 0;
  float weight = 1;
};

struct Induction {
  std::uint64_t asked = 0;    ///< The plan, the senses and the settings.
  std::uint64_t samples = 0;  ///< Names the blocks of the --sample-model; 0 without one.
  SenseVectors found;
  std::vector<Proposal> proposals;  ///< By target.
  std::vector<ProposedUse> uses;    ///< By proposal.

  [[nodiscard]] std::span<const Sense> senses_of(std::string_view lemma) const { return found.of(lemma); }
  /// A row for each of the lemma's senses.
  [[nodiscard]] std::span<const float> vectors_of(std::string_view lemma) const {
    const auto senses = found.of(lemma);
    if (senses.empty()) return {};
    const auto width = found.vectors.size() / found.senses.size();
    return std::span{found.vectors}.subspan(static_cast<std::size_t>(senses.data() - found.senses.data()) * width,
                                            senses.size() * width);
  }
};

struct Quote {
  std::uint32_t owner = 0;  ///< The row of its proposal or its sense.
  std::uint8_t is_earliest = 0;
  std::int32_t year = 0;
  std::string document;
  std::uint64_t offset = 0;
  std::string sentence;  ///< With the word in [[brackets]].

  [[nodiscard]] std::string source() const { return document + '@' + std::to_string(offset); }
};

/// The sentences of the proposals. They lie with the text, so a run that is shared without that has none.
struct Quotes {
  std::uint64_t asked = 0;
  std::vector<Quote> all;  ///< By owner, the most typical first.
};

}  // namespace sensedrift
