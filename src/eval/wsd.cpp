#include "sensedrift/eval/wsd.hpp"

#include <algorithm>

#include <fmt/ostream.h>

#include "sensedrift/base/unicode.hpp"
#include "sensedrift/senses/judge.hpp"

namespace sensedrift::eval {
namespace {

std::string first_sense(const inventory::Inventory& inventory, const inventory::TaggedWord& word) {
  for (const auto& entry : inventory.entries(word.lemma)) {
    if (entry.sense.pos == word.pos) return entry.sense.key;
  }
  return {};
}

double percent(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

std::set<std::string> lemmas_in(const std::vector<inventory::TaggedSentence>& test_set) {
  std::set<std::string> lemmas;
  for (const auto& sentence : test_set) {
    for (const auto& word : sentence.words) lemmas.insert(word.lemma);
  }
  return lemmas;
}

WsdScores score_wsd(const std::vector<inventory::TaggedSentence>& test_set, const SenseTable& table,
                    const senses::Embedder& embedder, const inventory::Inventory& inventory,
                    const text::Lemmatizer& lemmatizer) {
  std::vector<senses::Context> contexts;
  for (const auto& sentence : test_set) {
    auto& context = contexts.emplace_back(sentence.text);
    for (const auto& word : sentence.words) context.targets.push_back(word.span);
  }
  const auto vectors = embedder.embed(contexts);

  std::size_t instances = 0, right = 0, right_with_own_pos = 0, first_is_right = 0, right_and_not_first = 0;
  for (const auto& sentence : test_set) {
    for (const auto& word : sentence.words) {
      const auto& vector = vectors[instances++];
      const auto first = first_sense(inventory, word);
      const auto is_gold = [&](const std::string& key) { return std::ranges::count(word.keys, key) > 0; };
      const auto is_right = [&](const senses::Occurrence& occurrence) {
        if (vector.empty() || occurrence.readings.empty()) return is_gold(first);
        const auto judgement = senses::judge(vector, occurrence, table);
        if (judgement.candidates.empty()) return judgement.pos == word.pos && is_gold(first);
        return is_gold(judgement.candidates.front().sense->key);
      };
      const Reading given{word.lemma, word.pos};
      auto readings = lemmatizer.readings(word.lemma);
      std::erase_if(readings, [&](const Reading& reading) { return reading.lemma != word.lemma; });
      const auto written = word.span.in(sentence.text);
      const auto form = unicode::fold(written);

      const bool right_as_given = is_right({form, {&given, 1}});
      right += right_as_given ? 1 : 0;
      right_with_own_pos += is_right(senses::occurrence_of(written, form, readings, lemmatizer.language())) ? 1 : 0;
      first_is_right += is_gold(first) ? 1 : 0;
      right_and_not_first += right_as_given && !is_gold(first) ? 1 : 0;
    }
  }
  return {instances, percent(right, instances), percent(right_with_own_pos, instances),
          percent(right_and_not_first, instances - first_is_right), percent(first_is_right, instances)};
}

void print(std::ostream& out, const WsdScores& scores) {
  fmt::print(out, "f1\t{:.2f}\nf1_own_pos\t{:.2f}\nf1_not_first\t{:.2f}\nf1_first_sense\t{:.2f}\ninstances\t{}\n",
             scores.f1, scores.f1_own_pos, scores.f1_not_first, scores.f1_first_sense, scores.instances);
}

}  // namespace sensedrift::eval
