#include "sensedrift/pipeline/identify.hpp"

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/senses/examples.hpp"
#include "sensedrift/senses/judge.hpp"

namespace sensedrift::pipeline {

Identified identify(Study& study, const std::string& word, const std::string& sentence) {
  const auto& lemmatizer = study.lemmatizer();
  const auto example = senses::ExampleMaker{lemmatizer}.find(with_spaces(word), sentence);
  if (!example) {
    throw InputError{fmt::format("the sentence does not have \"{}\".", word),
                     "Give the word first, and then the sentence in quotation marks."};
  }
  const auto& [text, span] = *example;
  const auto form = unicode::fold(span.in(text));
  auto readings = lemmatizer.readings(form);
  if (readings.empty()) readings = lemmatizer.readings(lemmatizer.speller().standard(with_spaces(word)));
  if (readings.empty()) {
    throw InputError{fmt::format("the inventory has no word \"{}\".", word), "Try another --inventory."};
  }
  std::set<std::string> lemmas;
  for (const auto& reading : readings) lemmas.insert(reading.lemma);
  const auto table = study.sense_table(lemmas);
  const auto vector = study.embedder().embed({{text, {span}}}).front();
  const auto judgement =
      senses::Judge{table}.judge(vector, senses::occurrence_of(text, span, form, readings, study.language()));

  Identified identified{judgement.pos, {}};
  for (const auto& candidate : judgement.candidates) identified.senses.push_back({*candidate.sense, candidate.score});
  return identified;
}

}  // namespace sensedrift::pipeline
