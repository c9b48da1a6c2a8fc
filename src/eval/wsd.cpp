#include "sensedrift/eval/wsd.hpp"

#include <algorithm>
#include <array>

#include <fmt/ostream.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/senses/examples.hpp"

namespace sensedrift::eval {
namespace {

bool is_gold(const Answer& answer, const std::string& key) { return std::ranges::contains(answer.word->keys, key); }

std::string first_sense(const inventory::Inventory& inventory, const inventory::TaggedWord& word) {
  for (const auto& entry : inventory.entries(word.lemma)) {
    if (entry.sense.pos == word.pos) return entry.sense.key;
  }
  return {};
}

/// A word with no usable sense in its part of speech gets the first, as is usual. Any other without a sense is wrong.
bool is_right(const Answer& answer, const std::string& first) {
  if (!answer.group.empty()) return is_gold(answer, answer.group.front()->key);
  return !answer.is_ambiguous && answer.pos == answer.word->pos && is_gold(answer, first);
}

void score_groups(std::ostream& out, const std::vector<Answer>& answers) {
  constexpr std::array bounds{0.0F, 0.5F, 0.7F, 0.9F};
  std::array<std::size_t, bounds.size()> uses{};
  std::array<std::size_t, bounds.size()> right{};
  for (const auto& answer : answers) {
    if (!answer.is_ambiguous) continue;
    const auto band =
        static_cast<std::size_t>(std::ranges::upper_bound(bounds, answer.confidence) - bounds.begin() - 1);
    ++uses.at(band);
    if (std::ranges::any_of(answer.group, [&](const Sense* sense) { return is_gold(answer, sense->key); })) {
      ++right.at(band);
    }
  }
  for (std::size_t band = 0; band < bounds.size(); ++band) {
    fmt::print(out, "uses_from_confidence_{0}\t{1}\nright_from_confidence_{0}\t{2:.2f}\n", bounds.at(band),
               uses.at(band), percent(right.at(band), uses.at(band)));
  }
}

}  // namespace

void score_wsd(std::ostream& out, const TestTagger& tagger, const inventory::Inventory& inventory,
               const senses::Grouping& grouping) {
  const auto given = tagger.answers(true, grouping);
  const auto own = tagger.answers(false);
  std::size_t right = 0, right_with_own_pos = 0, first_is_right = 0, right_and_not_first = 0;
  for (std::size_t index = 0; index < given.size(); ++index) {
    const auto& answer = given[index];
    const auto first = first_sense(inventory, *answer.word);
    right += is_right(answer, first) ? 1 : 0;
    right_with_own_pos += is_right(own[index], first) ? 1 : 0;
    first_is_right += is_gold(answer, first) ? 1 : 0;
    right_and_not_first += is_right(answer, first) && !is_gold(answer, first) ? 1 : 0;
  }
  const auto all = given.size();
  fmt::print(out, "f1\t{:.2f}\nf1_own_pos\t{:.2f}\nf1_not_first\t{:.2f}\nf1_first_sense\t{:.2f}\ninstances\t{}\n",
             percent(right, all), percent(right_with_own_pos, all), percent(right_and_not_first, all - first_is_right),
             percent(first_is_right, all), all);
  score_groups(out, given);
}

void score_agreement(std::ostream& out, const TestTagger& tagger, const TestTagger& reference) {
  const auto ours = tagger.answers(true);
  const auto theirs = reference.answers(true);
  const auto key_of = [](const Answer& answer) { return answer.group.empty() ? "" : answer.group.front()->key; };
  std::size_t ambiguous = 0, same = 0;
  for (std::size_t index = 0; index < ours.size(); ++index) {
    if (!theirs[index].is_ambiguous) continue;
    ++ambiguous;
    same += key_of(ours[index]) == key_of(theirs[index]) ? 1 : 0;
  }
  fmt::print(out, "agreement\t{:.2f}\nambiguous\t{}\n", percent(same, ambiguous), ambiguous);
}

TestSet hold_out_examples(senses::Sources& sources) {
  constexpr std::size_t wanted_lemmas = 300;
  const auto words = sources.inventory.lexicon().lemmas;
  senses::ExampleMaker maker{sources.lemmatizer};
  TestSet test_set;
  std::set<std::string> lemmas;
  for (const auto index : order_by_hash(words.size(), [&](std::size_t at) { return hash_of(words[at].lemma); })) {
    const auto& lemma = words[index].lemma;
    if (lemmas.size() == wanted_lemmas) break;
    if (lemmas.contains(lemma) || sources.inventory.count_senses(lemma) < 2) continue;
    for (auto& entry : sources.inventory.entries(lemma)) {
      std::erase_if(entry.examples, [&](const std::string& text) { return !maker.find(entry.spelling, text); });
      const auto example = entry.examples.size() < 2 ? std::nullopt : maker.find(entry.spelling, entry.examples.back());
      if (!example) continue;
      sources.held_out.insert(entry.examples.back());
      test_set.push_back({example->text, {{example->span, entry.sense.pos, lemma, {entry.sense.key}}}});
      lemmas.insert(lemma);
    }
  }
  if (test_set.empty()) throw InputError{"no sense of the inventory has two examples.", "Add some."};
  return test_set;
}

}  // namespace sensedrift::eval
