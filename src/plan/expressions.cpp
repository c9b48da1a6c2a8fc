#include "sensedrift/plan/expressions.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sensedrift/base/unicode.hpp"

namespace sensedrift::plan {
namespace {

using Words = std::vector<std::string_view>;

/// WordNet also lists what is seldom meant when its words meet, such as "go to bed" for sex.
constexpr std::uint32_t least_uses = 2;

Words words_of(std::string_view lemma) { return split(lemma, " -"); }

class PhraseMaker {
 public:
  PhraseMaker(const Census& census, const inventory::Inventory& inventory, const Language& language)
      : inventory_{inventory}, language_{language}, seen_{census.forms()} {
    for (const auto& reading : census.readings_around(census.lemmas())) {
      const auto form = FormCount::form_in(reading.form);
      forms_[{reading.lemma, reading.pos}].insert(form);
      if (reading.pos == Pos::adjective) adjectives_.insert(form);
    }
  }

  /// A verb inflects its first word, and a noun its last.
  [[nodiscard]] std::set<std::string> spellings(const Reading& expression) const {
    auto words = words_of(expression.lemma);
    auto& head = expression.pos == Pos::verb ? words.front() : words.back();
    std::set<std::string> heads{std::string{head}};
    const auto forms = forms_.find({std::string{head}, expression.pos});
    if (forms != forms_.end() && (expression.pos == Pos::verb || expression.pos == Pos::noun)) {
      heads.insert(forms->second.begin(), forms->second.end());
    }
    std::set<std::string> all;
    for (const auto& form : heads) {
      head = form;
      if (std::ranges::all_of(words, [&](std::string_view word) { return seen_.contains(word); })) {
        all.insert(fmt::format("{}", fmt::join(words, " ")));
      }
    }
    return all;
  }

  /// As what its words are counted, and when. The kind is unknown if they keep their own senses.
  [[nodiscard]] Phrase describe(const Reading& expression) const {
    const auto words = words_of(expression.lemma);
    auto entries = inventory_.any_entries(expression.lemma);
    std::erase_if(entries,
                  [&](const auto& entry) { return is_content(entry.sense.pos) && entry.sense.pos != expression.pos; });
    if (entries.empty()) return {};
    if (std::ranges::all_of(entries, is_name)) return {{}, Pos::name};
    if (std::ranges::any_of(entries, &inventory::Entry::stands_alone)) return {{}, Pos::expression};
    if (expression.pos == Pos::noun) {
      const auto is_kind_of_head = [&](const inventory::Entry& entry) { return is_a(entry, words.back()); };
      return {
          {},
          expression.frequency > 0 && std::ranges::none_of(entries, is_kind_of_head) ? Pos::expression : Pos::unknown};
    }
    if (expression.frequency < least_uses) return {};
    if (expression.pos == Pos::adverb) {
      return {{}, Pos::expression, adjectives_.contains(words.back()) ? Ending::adjective : Ending::noun};
    }
    // "look at" is looking, but "give up" is no giving.
    const bool is_apart =
        !language_.function_words.contains(words.back()) || language_.particles.contains(words.back());
    return {{}, expression.pos == Pos::verb && is_apart ? Pos::expression : Pos::unknown};
  }

 private:
  static bool is_name(const inventory::Entry& entry) {
    return unicode::starts_upper(entry.spelling) && unicode::starts_upper(words_of(entry.spelling).back());
  }

  /// A public debt is a debt, but a post office is no office.
  static bool is_a(const inventory::Entry& entry, std::string_view head) {
    const auto names_head = [&](std::string_view key) {
      const auto parts = split(key.substr(0, key.find('%')), "_");
      return !parts.empty() && parts.back() == head;
    };
    const auto is_head = [&](const std::string& key) { return key.starts_with(fmt::format("{}%", head)); };
    return std::ranges::any_of(entry.broader_keys, names_head) || std::ranges::any_of(entry.synonym_keys, is_head);
  }

  const inventory::Inventory& inventory_;
  const Language& language_;
  std::set<std::string, std::less<>> seen_;
  std::set<std::string, std::less<>> adjectives_;
  std::map<std::pair<std::string, Pos>, std::set<std::string>> forms_;
};

}  // namespace

void add_phrases(Plan& plan, const Census& census, const inventory::Inventory& inventory, const Language& language,
                 bool with_fixed) {
  if (!language.spaces) return;
  auto expressions = inventory.lexicon().lemmas;
  for (const auto& target : plan.targets) {
    if (words_of(target).size() > 1 && inventory.any_entries(target).empty()) expressions.push_back({target});
  }
  std::erase_if(expressions, [](const Reading& word) { return words_of(word.lemma).size() < 2; });
  if (expressions.empty() && language.expressions.empty()) return;
  const PhraseMaker maker{census, inventory, language};
  std::set<std::string, std::less<>> target_forms;
  for (const auto& reading : plan.readings) target_forms.insert(FormCount::form_in(reading.form));
  const auto has_target = [&](const std::string& spelling) {
    return std::ranges::any_of(words_of(spelling), [&](std::string_view word) { return target_forms.contains(word); });
  };
  for (const auto& expression : expressions) {
    const bool is_target = std::ranges::binary_search(plan.targets, expression.lemma);
    const bool may_be_fixed = with_fixed && expression.lemma.contains(' ');
    for (const auto& spelling : maker.spellings(expression)) {
      if (is_target) plan.readings.push_back({spelling, expression.lemma, expression.pos, expression.frequency});
      auto phrase = may_be_fixed && has_target(spelling) ? maker.describe(expression) : Phrase{};
      phrase.words = spelling;
      if (is_target || phrase.kind != Pos::unknown) plan.phrases.push_back(std::move(phrase));
    }
  }
  for (const auto& expression : language.expressions) {
    for (const auto& spelling : maker.spellings({expression, Pos::verb})) {  // only a verb at its start has forms
      if (with_fixed && has_target(spelling)) plan.phrases.push_back({spelling, Pos::expression});
    }
  }
  std::ranges::stable_sort(plan.readings, {}, &FormReading::form);
}

}  // namespace sensedrift::plan
