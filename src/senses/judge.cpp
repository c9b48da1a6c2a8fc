#include "sensedrift/senses/judge.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "sensedrift/base/unicode.hpp"
#include "sensedrift/maths/statistics.hpp"

namespace sensedrift::senses {
namespace {

std::uint8_t bit_of(Pos pos) { return static_cast<std::uint8_t>(1U << index_of(pos)); }

/// Enough of a vector to find uses that are like it.
std::array<std::int8_t, sketch_size> sketch_of(const encoder::Measure& measure) {
  const float scale = 250 / measure.length;  // hardly any word has more than half of its length on one axis
  std::array<std::int8_t, sketch_size> sketch{};
  std::ranges::transform(measure.common.first(sketch_size), sketch.begin(), [&](float product) {
    const float along = std::clamp(scale * product, -127.0F, 127.0F);
    return static_cast<std::int8_t>(along + std::copysign(0.5F, along));
  });
  return sketch;
}

/// The lemma under which a word without a sense is counted.
std::string_view likeliest_lemma(const Occurrence& word, Pos pos) {
  return std::ranges::max_element(word.readings, {},
                                  [&](const Reading& reading) {
                                    return std::tuple{reading.pos == pos, reading.frequency,
                                                      reading.lemma == word.form};
                                  })
      ->lemma;
}

Letters letters_of(std::string_view sentence, TextSpan span) {
  const auto word = span.in(sentence);
  if (unicode::starts_lower(word)) return Letters::small;
  const bool is_telling = unicode::starts_upper(word) &&
                          unicode::starts_lower(word.substr(unicode::byte_of(word, 1))) &&
                          unicode::has_word(sentence.substr(0, span.begin));
  return is_telling ? Letters::capital : Letters::unknown;
}

}  // namespace

Occurrence occurrence_of(std::string_view sentence, TextSpan word, std::string_view form,
                         std::span<const Reading> readings, const Language& language) {
  const bool is_one_word = !form.contains(' ');
  return {form, readings, language.function_words.contains(form),
          is_one_word && unicode::starts_upper(word.in(sentence)), letters_of(sentence, word)};
}

float bias(const Sense& sense, Letters letters) {
  const float lift = 0.16F / static_cast<float>(1 + sense.examples);
  if (sense.spelled != Spelled::plainly && letters == Letters::small) return lift - 0.2F;
  return sense.spelled == Spelled::with_a_capital && letters == Letters::capital ? lift + 0.12F : lift;
}

float prior(const Sense& sense) {
  const auto rank = static_cast<float>(sense.rank);
  return 0.01F * std::log(static_cast<float>(sense.frequency) + 1 / rank) - 0.03F * std::log(rank);
}

Judge::Judge(const SenseTable& table)
    : table_{table},
      gauge_{table.calibration.mean, table.calibration.scale, table.calibration.axes, table.all.vectors} {
  // The probe was learned on vectors as the encoder gives them.
  const auto width = table.width();
  for (std::size_t pos = 0; pos < known_pos_count && !table.calibration.probe.empty(); ++pos) {
    const auto row = std::span{table.calibration.probe}.subspan(pos * (width + 1), width + 1);
    std::ranges::transform(row, gauge_.scale, std::back_inserter(gauge_.common), std::divides{});
    probe_biases_.at(pos) = row.back() + maths::dot(row.first(width), gauge_.mean);
  }
  for (const Sense* previous = nullptr; const auto& sense : table.all.senses) {
    priors_.push_back(prior(sense));
    numbers_.push_back(previous != nullptr && previous->lemma == sense.lemma ? numbers_.back() + 1 : 0);
    previous = &sense;
  }
}

Choices Judge::choices_for(std::span<const Reading> readings) const {
  Choices choices;
  for (const auto& reading : readings) {
    for (const auto& sense : table_.senses_of(reading.lemma)) {
      if (sense.pos != reading.pos && sense.pos != Pos::unknown && reading.pos != Pos::unknown) continue;
      const auto row = static_cast<std::int32_t>(&sense - table_.all.senses.data());
      const auto place = static_cast<std::size_t>(std::ranges::find(choices.rows, row) - choices.rows.begin());
      if (place == choices.rows.size()) {
        choices.rows.push_back(row);
        choices.allowed.push_back(bit_of(Pos::unknown));
      }
      choices.allowed[place] |= bit_of(reading.pos);
    }
  }
  return choices;
}

/// The probe's odds, among the parts of speech that the form can have and with how usual each is for it.
Pos Judge::predict_pos(std::span<const float> products, const Occurrence& word) const {
  std::array<float, known_pos_count> odds{};
  float all_uses = 0;
  for (const auto& reading : word.readings) {
    if (!is_content(reading.pos)) continue;
    odds.at(index_of(reading.pos)) += static_cast<float>(reading.frequency) + 1;
    all_uses += static_cast<float>(reading.frequency) + 1;
  }
  if (products.empty() || all_uses == 0) return Pos::unknown;
  if (word.may_be_function_word) odds[index_of(Pos::function)] = 10 * all_uses;
  if (word.may_be_name) odds[index_of(Pos::name)] = all_uses;
  for (std::size_t pos = 0; pos < odds.size(); ++pos) {
    odds.at(pos) = odds.at(pos) == 0 ? std::numeric_limits<float>::lowest()
                                     : std::log(odds.at(pos)) + products[pos] + probe_biases_.at(pos);
  }
  return static_cast<Pos>(std::ranges::max_element(odds) - odds.begin());
}

std::vector<Candidate> Judge::candidates_for(const encoder::Measure& measure, const Choices& choices,
                                             const Occurrence& word, Pos pos) const {
  std::vector<Candidate> candidates;
  candidates.reserve(choices.rows.size());
  for (std::size_t place = 0; place < choices.rows.size(); ++place) {
    const auto row = static_cast<std::size_t>(choices.rows[place]);
    const auto& sense = table_.all.senses[row];
    if ((choices.allowed[place] & bit_of(pos)) == 0 || (sense.is_plural != 0 && word.form == sense.lemma)) continue;
    const float similarity = measure.own[place] / measure.length;
    candidates.push_back({&sense, numbers_[row], similarity,
                          similarity + (table_.is_robust() ? bias(sense, word.letters) + priors_[row] : 0)});
  }
  std::ranges::sort(candidates, {},
                    [](const Candidate& candidate) { return std::pair{-candidate.score, candidate.sense}; });
  return candidates;
}

Judgement Judge::judge(std::span<const float> vector, const Occurrence& word) const {
  if (vector.empty()) return {word.tagged_pos, likeliest_lemma(word, word.tagged_pos), {}};
  const auto choices = choices_for(word.readings);
  encoder::Questions questions;
  questions.add(choices.rows, false);
  return judge(encoder::measure(vector, questions, gauge_).of(0, questions), choices, word);
}

Judgement Judge::judge(const encoder::Measure& measure, const Choices& choices, const Occurrence& word) const {
  // Many tag sets call an auxiliary a verb, and all have parts of speech that the inventory lacks for a word.
  const bool is_doubtful =
      word.tagged_pos == Pos::unknown || (word.tagged_pos == Pos::verb && word.may_be_function_word) ||
      (is_content(word.tagged_pos) && !std::ranges::contains(word.readings, word.tagged_pos, &Reading::pos));
  const auto pos = is_doubtful ? predict_pos(measure.common.subspan(sketch_size), word) : word.tagged_pos;
  const auto likeliest = likeliest_lemma(word, pos);
  // An inventory that has "saw" and lacks "see" does not make every "saw" a cut.
  const auto is_of_likeliest = [&](std::int32_t row) {
    return table_.all.senses[static_cast<std::size_t>(row)].lemma == likeliest;
  };
  if (is_apart(pos) || (pos != Pos::unknown && std::ranges::none_of(choices.rows, is_of_likeliest))) {
    return {pos, likeliest, {}};
  }
  auto candidates = candidates_for(measure, choices, word, pos);
  if (candidates.empty()) return {pos, likeliest, {}};
  const auto& best = *candidates.front().sense;
  const auto is_name = [&](const Sense& sense) {
    return table_.is_robust() && word.may_be_a_bearer && sense.spelled == Spelled::as_a_name;
  };
  if (is_name(best)) return {Pos::name, best.lemma, {}};
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return candidate.sense->lemma != best.lemma || is_name(*candidate.sense);
  });
  return {pos, best.lemma, std::move(candidates), sketch_of(measure)};
}

void record(Use& use, const Occurrence& word, const Judgement& judgement) {
  use.pos = judgement.pos;
  use.letters = word.letters;
  use.sketch = judgement.sketch;
  use.candidates.fill(no_sense);

  for (std::size_t place = 0; place < std::min(most_candidates, judgement.candidates.size()); ++place) {
    const auto& candidate = judgement.candidates[place];
    use.candidates.at(place) = candidate.number;
    use.similarities.at(place) = static_cast<std::int16_t>(std::lround(candidate.similarity / similarity_unit));
  }
}

}  // namespace sensedrift::senses
