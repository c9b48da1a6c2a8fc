#include "sensedrift/senses/judge.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sensedrift/base/unicode.hpp"
#include "sensedrift/maths/statistics.hpp"
#include "sensedrift/senses/calibration.hpp"

namespace sensedrift::senses {
namespace {

/// The probe's odds, among the parts of speech that the form can have and with how usual each is for it.
Pos predict_pos(std::span<const float> vector, const Occurrence& word, const Calibration& calibration) {
  std::array<float, known_pos_count> uses{};
  float all_uses = 0;
  for (const auto& reading : word.readings) {
    if (!is_content(reading.pos)) continue;
    uses.at(index_of(reading.pos)) += static_cast<float>(reading.frequency) + 1;
    all_uses += static_cast<float>(reading.frequency) + 1;
  }
  if (calibration.probe.empty() || all_uses == 0) return Pos::unknown;
  if (word.may_be_function_word) uses[index_of(Pos::function)] = 10 * all_uses;
  if (word.may_be_name) uses[index_of(Pos::name)] = all_uses;

  auto odds = pos_odds(vector, calibration);
  for (std::size_t pos = 0; pos < odds.size(); ++pos) odds.at(pos) += std::log(uses.at(pos));
  return static_cast<Pos>(std::ranges::max_element(odds) - odds.begin());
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

/// The senses of the word's lemmas in this part of speech, or in any if it is unknown.
std::vector<Candidate> candidates_for(std::span<const float> unit, const Occurrence& word, Pos pos,
                                      const SenseTable& table) {
  std::vector<Candidate> candidates;
  for (const auto& reading : word.readings) {
    if (pos != Pos::unknown && reading.pos != pos) continue;
    for (const auto& sense : table.senses_of(reading.lemma)) {
      const bool fits = sense.pos == reading.pos || sense.pos == Pos::unknown || reading.pos == Pos::unknown;
      if (sense.is_plural != 0 && word.form == sense.lemma) continue;
      if (!fits || std::ranges::count(candidates, &sense, &Candidate::sense) > 0) continue;
      const float similarity = maths::dot(unit, table.vector_of(sense));
      candidates.push_back(
          {&sense, similarity, similarity + (table.is_robust() ? bias(sense, word.letters) + prior(sense) : 0)});
    }
  }
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::score);
  return candidates;
}

}  // namespace

Occurrence occurrence_of(std::string_view sentence, TextSpan word, std::string_view form,
                         std::span<const Reading> readings, const Language& language) {
  const bool is_one_word = form.find(' ') == std::string_view::npos;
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

Judgement judge(std::span<const float> vector, const Occurrence& word, const SenseTable& table) {
  // Many tag sets call an auxiliary a verb, and all have parts of speech that the inventory lacks for a word.
  const bool is_doubtful =
      word.tagged_pos == Pos::unknown || (word.tagged_pos == Pos::verb && word.may_be_function_word) ||
      (is_content(word.tagged_pos) && std::ranges::count(word.readings, word.tagged_pos, &Reading::pos) == 0);
  if (vector.empty()) return {word.tagged_pos, likeliest_lemma(word, word.tagged_pos), {}};
  const auto pos = is_doubtful ? predict_pos(vector, word, table.calibration) : word.tagged_pos;
  const auto likeliest = likeliest_lemma(word, pos);
  // An inventory that has "saw" and lacks "see" does not make every "saw" a cut.
  if (is_apart(pos) || (pos != Pos::unknown && table.senses_of(likeliest).empty())) return {pos, likeliest, {}};
  const auto unit = direction(vector, table.calibration);
  auto candidates = candidates_for(unit, word, pos, table);
  if (candidates.empty()) return {pos, likeliest, {}};
  const auto& best = *candidates.front().sense;
  const auto is_name = [&](const Sense& sense) {
    return table.is_robust() && word.may_be_a_bearer && sense.spelled == Spelled::as_a_name;
  };
  if (is_name(best)) return {Pos::name, best.lemma, {}};
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return candidate.sense->lemma != best.lemma || is_name(*candidate.sense);
  });
  return {pos, best.lemma, std::move(candidates), sketch_of(unit, table.calibration)};
}

void record(Use& use, const Occurrence& word, const Judgement& judgement, const SenseTable& table) {
  use.pos = judgement.pos;
  use.letters = word.letters;
  use.sketch = judgement.sketch;
  use.candidates.fill(no_sense);
  const auto* senses = table.senses_of(judgement.lemma).data();
  for (std::size_t place = 0; place < std::min(most_candidates, judgement.candidates.size()); ++place) {
    const auto& candidate = judgement.candidates[place];
    use.candidates.at(place) = static_cast<std::uint16_t>(candidate.sense - senses);
    use.similarities.at(place) = static_cast<std::int16_t>(std::lround(candidate.similarity / similarity_unit));
  }
}

}  // namespace sensedrift::senses
