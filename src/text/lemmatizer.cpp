#include "sensedrift/text/lemmatizer.hpp"

#include <algorithm>

namespace sensedrift::text {

Lemmatizer::Lemmatizer(const Language& language, const Lexicon& lexicon) : language_{language} {
  lemmas_.reserve(lexicon.lemmas.size());
  for (const auto& [lemma, pos, frequency] : lexicon.lemmas) lemmas_[lemma].push_back({pos, frequency});
  for (const auto& irregular : lexicon.irregular_forms) irregular_[irregular.form].push_back(irregular);
}

bool Lemmatizer::add(std::vector<Reading>& readings, std::string_view lemma, Pos pos) const {
  const auto entries = lemmas_.find(lemma);
  if (entries == lemmas_.end()) return false;
  const auto entry = std::ranges::find(entries->second, pos, &Entry::pos);
  if (entry == entries->second.end()) return false;
  if (std::ranges::none_of(readings, [&](const Reading& other) { return other.lemma == lemma && other.pos == pos; })) {
    readings.push_back({std::string{lemma}, pos, entry->frequency});
  }
  return true;
}

void Lemmatizer::add_regular(std::vector<Reading>& readings, std::string_view form, Pos pos) const {
  // "was" is no plural of "wa", nor "pass" of "pas". But "does" is a form of the verb "do".
  if (pos != Pos::verb && language_.function_words.contains(form)) return;
  for (const auto& rule : language_.suffix_rules) {
    if (rule.pos != pos || !form.ends_with(rule.suffix)) continue;
    const auto stem = form.substr(0, form.size() - rule.suffix.size());
    const bool doubles_letter = rule.suffix.size() == 1 && stem.ends_with(rule.suffix);
    const auto lemma = std::string{stem} + rule.replacement;
    if (!doubles_letter && lemma.size() > 1 && add(readings, lemma, pos)) return;
  }
}

std::vector<Reading> Lemmatizer::readings(std::string_view form) const {
  std::vector<Reading> found;
  const auto irregular = irregular_.find(form);
  for (const auto pos : {Pos::noun, Pos::verb, Pos::adjective, Pos::adverb}) {
    add(found, form, pos);
    bool is_irregular = false;
    if (irregular != irregular_.end()) {
      for (const auto& entry : irregular->second) {
        if (entry.pos != pos) continue;
        is_irregular = true;
        add(found, entry.lemma, pos);
      }
    }
    if (!is_irregular) add_regular(found, form, pos);
  }
  return found;
}

bool Lemmatizer::is_word(std::string_view form) const {
  return language_.function_words.contains(form) || !readings(form).empty();
}

}  // namespace sensedrift::text
