#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sensedrift/records/pos.hpp"

namespace sensedrift {

enum class Spelled : std::uint8_t {
  plainly,
  with_a_capital,
  as_a_person,  ///< "Englishman"
  as_a_name,    ///< A bearer of the word as a name, such as George III. That is no meaning of it.
};

struct Sense {
  std::string key;
  std::string lemma;
  Pos pos = Pos::unknown;
  std::string gloss;
  std::uint32_t rank = 1;       ///< Its place in a wordnet, which puts common senses first.
  std::uint32_t frequency = 0;  ///< Uses in the inventory's tagged text.
  std::string label;
  std::string usage;          ///< Such as "dated".
  std::int32_t attested = 0;  ///< The year of its earliest quotation; 0 if it has none.
  Spelled spelled = Spelled::plainly;
  std::uint8_t is_plural = 0;  ///< Only the plural has it, as with "arms".
  std::uint32_t examples = 0;  ///< How many uses of it went into its vector.
  std::string unmatched;       ///< Its examples in which the word was not found.
  std::uint32_t twin = 0;      ///< An earlier sense of its lemma, whose group it joins
  float likeness = 0;          ///< if groups need be no more alike than this.

  void attest(std::int32_t year) {
    if (year != 0 && (attested == 0 || year < attested)) attested = year;
  }
};

/// What is learned once for a model and an inventory, whatever the words.
struct Calibration {
  std::vector<float> mean;   ///< Subtracted from each dimension,
  std::vector<float> scale;  ///< which is then multiplied by this.
  /// Predicts the part of speech from the encoder's vector: for each known `Pos`, a weight for each dimension and
  /// then a bias. Empty if the inventory has no tagged text.
  std::vector<float> probe;
  std::vector<float> axes;  ///< The `sketch_size` directions in which words differ most, a row for each.
  /// What all definitions share: the mean direction of the defined word, and that of the rest.
  std::vector<float> defined_word;
  std::vector<float> definition;
};

/// By lemma.
struct SenseVectors {
  std::vector<Sense> senses;
  std::vector<float> vectors;   ///< A unit vector for each sense.
  std::vector<Sense> unusable;  ///< Those with nothing to make a vector from.

  [[nodiscard]] std::span<const Sense> of(std::string_view lemma) const {
    return std::ranges::equal_range(senses, lemma, {},
                                    [](const Sense& sense) { return std::string_view{sense.lemma}; });
  }
};

/// All that tagging needs to know about the meanings of some lemmas.
struct SenseTable {
  std::uint64_t tagger = 0;     ///< Model, inventory, method and precision; not the lemmas.
  std::uint64_t made_from = 0;  ///< That, and whatever was learned from the corpus.
  std::uint64_t plan = 0;       ///< `Plan::made_from` of the plan whose lemmas it has.
  std::int32_t robust = 0;      ///< 0 for the paper's rule, which has no prior and judges each use alone.
  Calibration calibration;
  SenseVectors all;

  [[nodiscard]] bool is_robust() const { return robust != 0; }
  [[nodiscard]] std::size_t width() const { return calibration.mean.size(); }

  [[nodiscard]] std::span<const Sense> senses_of(std::string_view lemma) const { return all.of(lemma); }

  /// `sense` is an element of `all.senses`.
  [[nodiscard]] std::span<const float> vector_of(const Sense& sense) const {
    return std::span{all.vectors}.subspan(static_cast<std::size_t>(&sense - all.senses.data()) * width(), width());
  }
};

}  // namespace sensedrift
