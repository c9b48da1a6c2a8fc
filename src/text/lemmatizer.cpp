#include "sensedrift/text/lemmatizer.hpp"

#include <algorithm>

namespace sensedrift::text {

Lemmatizer::Lemmatizer(const Language& language, const Lexicon& lexicon, LemmaTables tables)
    : language_{language}, speller_{language}, tables_{std::move(tables)} {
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
  // "was" is no plural of "wa". But "does" is a form of the verb "do".
  if (pos != Pos::verb && language_.function_words.contains(form)) return;
  for (const auto& rule : language_.suffix_rules) {
    if (rule.pos == pos && form.ends_with(rule.suffix) && add(readings, rule.lemma_of(form), pos)) return;
  }
}

std::vector<Reading> Lemmatizer::readings_of_lemma(std::string_view lemma) const {
  std::vector<Reading> found;
  const auto entries = lemmas_.find(lemma);
  if (entries == lemmas_.end()) return found;
  for (const auto& entry : entries->second) found.push_back({std::string{lemma}, entry.pos, entry.frequency});
  return found;
}

std::vector<Reading> Lemmatizer::readings(std::string_view form) const {
  if (const auto lemma = tables_.users.lemma_of(form); !lemma.empty()) return readings_of_lemma(lemma);
  std::vector<Reading> found;
  const auto irregular = irregular_.find(form);
  for (const auto pos : {Pos::noun, Pos::verb, Pos::adjective, Pos::adverb, Pos::unknown}) {
    add(found, form, pos);
    add(found, tables_.published.lemma_of(form), pos);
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

std::vector<Reading> Lemmatizer::readings(const FormCount& form) const {
  const auto tagged = [&](std::vector<Reading> all) {
    std::erase_if(all, [&](const Reading& reading) { return is_content(form.pos) && reading.pos != form.pos; });
    return all;
  };
  // Taggers and dictionaries draw their lines in other places, so what the inventory lacks is given up bit by bit.
  if (auto found = tagged(readings_of_lemma(form.lemma)); !found.empty()) return found;
  auto by_form = readings(form.form);
  if (auto found = tagged(by_form); !found.empty()) return found;
  return by_form.empty() ? readings_of_lemma(form.lemma) : by_form;
}

std::string Lemmatizer::lemma_without_senses(const FormCount& form) const {
  for (const auto lemma :
       {std::string_view{form.lemma}, tables_.users.lemma_of(form.form), tables_.published.lemma_of(form.form)}) {
    if (!lemma.empty()) return std::string{lemma};
  }
  return form.form;
}

std::string Lemmatizer::likeliest_lemma(const FormCount& form) const {
  const auto all = form.lemma.empty() ? readings(form) : std::vector<Reading>{};
  return all.empty() ? lemma_without_senses(form) : std::ranges::max_element(all, {}, &Reading::frequency)->lemma;
}

bool Lemmatizer::is_word(std::string_view form) const {
  return language_.function_words.contains(form) || !tables_.published.lemma_of(form).empty() ||
         !readings(form).empty();
}

}  // namespace sensedrift::text
