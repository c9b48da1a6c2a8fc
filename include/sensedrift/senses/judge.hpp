#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "sensedrift/encoder/measures.hpp"
#include "sensedrift/records/block.hpp"
#include "sensedrift/records/language.hpp"
#include "sensedrift/records/lexicon.hpp"
#include "sensedrift/records/sense.hpp"
#include "sensedrift/records/shard.hpp"

/// From a word's vector to its part of speech, its lemma and its likely senses.
namespace sensedrift::senses {

/// What is known of a word before its context is looked at.
struct Occurrence {
  std::string_view form;
  std::span<const Reading> readings;  ///< At least one.
  bool may_be_function_word = false;
  bool may_be_name = false;
  Letters letters = Letters::unknown;
  Pos tagged_pos = Pos::unknown;  ///< What the corpus itself says.
  bool may_be_a_bearer = true;    ///< It is a name if its best sense is someone or something called so.
};

/// Of a word in a sentence. `form` is the word, folded.
Occurrence occurrence_of(std::string_view sentence, TextSpan word, std::string_view form,
                         std::span<const Reading> readings, const Language& language);

/// What is added to a sense's cosine: for having few examples, which keeps its cosines low, and for its capital.
float bias(const Sense& sense, Letters letters);

/// What is added for being common in the inventory's own text.
float prior(const Sense& sense);

struct Candidate {
  const Sense* sense = nullptr;
  std::uint16_t number = 0;  ///< Among the senses of its lemma.
  float similarity = 0;
  float score = 0;  ///< With bias and prior.
};

struct Judgement {
  Pos pos = Pos::unknown;
  std::string_view lemma;             ///< Of one of the readings.
  std::vector<Candidate> candidates;  ///< Senses of that lemma, best first; none for a function word or a name.
  std::array<std::int8_t, sketch_size> sketch{};
};

/// The senses that a form with some readings can have.
struct Choices {
  std::vector<std::int32_t> rows;     ///< In the sense table.
  std::vector<std::uint8_t> allowed;  ///< For each, a bit for every `Pos` in which it can be meant.
};

/// `table` must outlive it.
class Judge {
 public:
  explicit Judge(const SenseTable& table);

  [[nodiscard]] const encoder::Gauge& gauge() const { return gauge_; }
  [[nodiscard]] Choices choices_for(std::span<const Reading> readings) const;

  /// `measure` is against the gauge and the rows of `choices`.
  [[nodiscard]] Judgement judge(const encoder::Measure& measure, const Choices& choices, const Occurrence& word) const;

  /// Without a vector there are no candidates.
  [[nodiscard]] Judgement judge(std::span<const float> vector, const Occurrence& word) const;

 private:
  [[nodiscard]] Pos predict_pos(std::span<const float> products, const Occurrence& word) const;
  [[nodiscard]] std::vector<Candidate> candidates_for(const encoder::Measure& measure, const Choices& choices,
                                                      const Occurrence& word, Pos pos) const;

  const SenseTable& table_;
  encoder::Gauge gauge_;  ///< Its common rows are the axes of the sketch, and then the probe.
  std::array<float, known_pos_count> probe_biases_{};
  std::vector<float> priors_;  ///< These two for each sense.
  std::vector<std::uint16_t> numbers_;
};

/// Stores in a use all that `decide` needs.
void record(Use& use, const Occurrence& word, const Judgement& judgement);

}  // namespace sensedrift::senses
