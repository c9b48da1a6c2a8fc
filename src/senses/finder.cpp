#include "sensedrift/senses/finder.hpp"

#include <algorithm>
#include <set>

#include "sensedrift/base/hash.hpp"

namespace sensedrift::senses {

std::uint64_t hash_of_words(const Shard& shard, const Sentence& sentence) {
  Hasher hasher;
  for (const auto& word : shard.words_of(sentence)) hasher.add(shard.forms[word.form].form);
  return hasher.value();
}

Finder::Finder(const Plan& plan, std::span<const std::uint32_t> targets, const Language& language,
               const std::function<bool(std::string_view)>& has_senses)
    : plan_{plan}, phrases_{plan.phrases, language}, targets_{targets.begin(), targets.end()} {
  for (std::uint32_t number = 0; number < targets.size(); ++number) numbers_[plan.targets[targets[number]]] = number;
  for (auto next = plan.readings.begin(); next != plan.readings.end();) {
    WantedForm form{.number = forms_.size()};
    const auto& key = next->form;
    for (; next != plan.readings.end() && next->form == key; ++next) {
      form.readings.push_back({next->lemma, next->pos, next->frequency});
      form.has_senses = form.has_senses || form.readings.size() > 1 || has_senses(next->lemma);
      if (numbers_.contains(next->lemma)) form.targets.push_back(number_of(next->lemma));
    }
    if (form.targets.empty()) continue;
    form_numbers_[key] = form.number;
    forms_.push_back(std::move(form));
  }
}

const WantedForm* Finder::form_named(std::string_view key) const {
  const auto found = form_numbers_.find(key);
  return found == form_numbers_.end() ? nullptr : &forms_[found->second];
}

std::uint32_t Finder::number_of(std::string_view lemma) const {
  const auto found = numbers_.find(lemma);
  return found == numbers_.end() ? not_wanted : found->second;
}

Finder::Rates Finder::rates_of(std::uint32_t number, std::size_t year) const {
  const auto cell = targets_[number] * plan_.years.size() + year;
  return {plan_.tag_rates.empty() ? 1 : plan_.tag_rates[cell], plan_.sample_rates[cell]};
}

Finds Finder::look_through(const Shard& shard) const {
  std::vector<const WantedForm*> wanted(shard.forms.size());
  std::ranges::transform(shard.forms, wanted.begin(), [&](const FormCount& form) { return form_named(form.key()); });
  const auto starts = phrases_.starts_in(shard);
  Finds finds{static_cast<std::size_t>(std::ranges::lower_bound(plan_.years, shard.year, {}, &YearSummary::year) -
                                       plan_.years.begin())};
  for (const auto& sentence : shard.sentences) {
    look_at(shard, sentence, wanted, phrases_.find(shard, sentence, starts), finds);
  }
  return finds;
}

void Finder::look_at(const Shard& shard, const Sentence& sentence, std::span<const WantedForm* const> wanted,
                     std::span<const PhraseMatch> phrases, Finds& finds) const {
  Context context{shard.text_of(sentence), {}};
  std::uint64_t hash = 0;
  const auto lot_of = [](std::uint64_t bits) { return static_cast<float>(bits >> 40U) * 0x1p-24F; };
  const auto add = [&](const PhraseMatch& found, const WantedForm& form, bool needs_vector) {
    if (hash == 0) hash = hash_of_words(shard, sentence);
    Find find{&sentence,
              sentence.first_word + found.first,
              static_cast<std::uint8_t>(found.words),
              found.text,
              found.kind,
              &form,
              lot_of(hash),
              lot_of(hash_of(hash, found.first))};
    bool may_be_tagged = false;
    for (const auto target : form.targets) {
      const auto [tagged, kept] = rates_of(target, finds.year);
      may_be_tagged = may_be_tagged || find.tag_lot < tagged;
      find.may_be_kept = find.may_be_kept || find.sample_lot < kept;
    }
    if (!may_be_tagged) return;
    if (needs_vector && (form.has_senses || find.may_be_kept)) {
      context.targets.push_back(shard.stretch(find.word, found.words).span());
      finds.encoded.push_back(finds.all.size());
    }
    finds.all.push_back(find);
  };
  std::vector<Pos> kinds(sentence.words, Pos::unknown);
  std::set<std::pair<std::uint32_t, std::string_view>> seen;
  for (const auto& [first, words, text, kind] : phrases) {
    for (auto& own : std::span{kinds}.subspan(first, words)) {
      if (kind != Pos::unknown && own != Pos::name) own = kind;
    }
    const auto* form = form_named(text);
    if (form != nullptr && seen.emplace(first, text).second) add({first, words, text}, *form, true);
  }
  for (std::uint32_t place = 0; place < sentence.words; ++place) {
    const auto number = shard.words[sentence.first_word + place].form;
    if (wanted[number] == nullptr) continue;
    const auto& form = shard.forms[number];
    const bool is_free = kinds[place] == Pos::unknown;
    add({place, 1, form.form, is_free ? form.pos : kinds[place]}, *wanted[number], is_free);
  }
  if (!context.targets.empty()) finds.contexts.push_back(std::move(context));
}

}  // namespace sensedrift::senses
