#include "sensedrift/eval/tagging.hpp"

#include <map>

#include "sensedrift/base/unicode.hpp"
#include "sensedrift/senses/decide.hpp"
#include "sensedrift/senses/judge.hpp"

namespace sensedrift::eval {

std::set<std::string> lemmas_in(const TestSet& test_set) {
  std::set<std::string> lemmas;
  for (const auto& sentence : test_set) {
    for (const auto& word : sentence.words) lemmas.insert(word.lemma);
  }
  return lemmas;
}

double percent(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

TestTagger::TestTagger(const TestSet& test_set, const SenseTable& table, const senses::Embedder& embedder,
                       const text::Lemmatizer& lemmatizer)
    : test_set_{test_set}, table_{table}, lemmatizer_{lemmatizer} {
  std::vector<senses::Context> contexts;
  for (const auto& sentence : test_set) {
    auto& context = contexts.emplace_back(sentence.text);
    for (const auto& word : sentence.words) context.targets.push_back(word.span);
  }
  vectors_ = embedder.embed(contexts);
}

std::vector<Answer> TestTagger::answers(bool with_given_pos, const senses::Grouping& grouping) const {
  const senses::Judge judge{table_};
  std::vector<Answer> all;
  std::map<std::string_view, std::vector<Use>> by_lemma;
  for (const auto& sentence : test_set_) {
    for (const auto& word : sentence.words) {
      auto readings = with_given_pos ? std::vector<Reading>{} : lemmatizer_.readings(word.lemma);
      std::erase_if(readings, [&](const Reading& reading) { return reading.lemma != word.lemma; });
      if (readings.empty()) readings.push_back({word.lemma, word.pos});
      const auto form = unicode::fold(word.span.in(sentence.text));
      auto occurrence = senses::occurrence_of(sentence.text, word.span, form, readings, lemmatizer_.language());
      if (with_given_pos) occurrence.may_be_function_word = occurrence.may_be_name = false;
      occurrence.may_be_a_bearer = false;  // the test sets tag "Shakespeare" with a sense
      const auto judgement = judge.judge(vectors_[all.size()], occurrence);
      auto& use = by_lemma[word.lemma].emplace_back();
      use.word = static_cast<std::uint32_t>(all.size());
      senses::record(use, occurrence, judgement);
      all.push_back({&word, judgement.pos, judgement.candidates.size() > 1});
    }
  }
  for (const auto& [lemma, uses] : by_lemma) {
    const auto senses = table_.senses_of(lemma);
    const auto groups = grouping.groups_of(senses);
    const std::vector<std::int32_t> years(uses.size());
    for (auto use = uses.begin();
         const auto& decision : senses::decide({uses, years, senses, groups, table_.is_robust()})) {
      auto& answer = all[use++->word];
      if (decision.sense == no_sense) continue;
      answer.confidence = decision.confidence;
      answer.group.push_back(&senses[decision.sense]);
      for (std::size_t sense = 0; sense < senses.size(); ++sense) {
        if (sense != decision.sense && groups[sense] == groups[decision.sense]) answer.group.push_back(&senses[sense]);
      }
    }
  }
  return all;
}

}  // namespace sensedrift::eval
