#include "sensedrift/plan/planner.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/plan/targets.hpp"
#include "sensedrift/text/boundaries.hpp"

namespace sensedrift::plan {
namespace {

constexpr double sampled_uses = 2000;

/// A listed word that is only an inflection, such as "plants", stands for its lemma. So does "banks", which is a
/// lemma only as a name. "saw" and "years" stand for themselves.
std::string lemma_meant(const std::string& word, const std::vector<std::string>& all_listed,
                        const inventory::Inventory& inventory, const text::Lemmatizer& lemmatizer) {
  auto readings = lemmatizer.readings(word);
  std::erase_if(readings, [&](const Reading& reading) { return reading.lemma == word; });
  if (readings.empty()) return word;
  const auto& other = *std::ranges::max_element(readings, {}, &Reading::frequency);
  const auto own = inventory.entries(word);
  if (std::ranges::all_of(own, unicode::starts_upper, &inventory::Entry::spelling)) {
    note(fmt::format("\"{}\" is a form of \"{}\", which is taken as the target.", word, other.lemma));
    return other.lemma;
  }
  const auto is_rarer = [&](const inventory::Entry& entry) { return entry.sense.frequency < other.frequency; };
  if (std::ranges::all_of(own, is_rarer) && !std::ranges::binary_search(all_listed, other.lemma)) {
    note(fmt::format("\"{0}\" is counted only in senses of its own. List \"{1}\" for its uses as a form of that.", word,
                     other.lemma));
  }
  return word;
}

std::vector<std::string> listed_lemmas(const std::vector<std::string>& words, const inventory::Inventory& inventory,
                                       const text::Lemmatizer& lemmatizer) {
  text::Boundaries boundaries{lemmatizer.language()};
  std::set<std::string> lemmas;
  for (const auto& word : words) {
    if (const auto parts = boundaries.words(word); parts.size() != 1 || parts.front().in(word) != word) {
      throw InputError{fmt::format("\"{}\" is not one word, as the corpus is split into words.", word),
                       "List single words, without hyphens or other punctuation."};
    }
    lemmas.insert(lemma_meant(word, words, inventory, lemmatizer));
  }
  return {lemmas.begin(), lemmas.end()};
}

std::vector<std::string> chosen_lemmas(const Census& census, const config::Settings& settings,
                                       const inventory::Inventory& inventory, const Language& language) {
  const bool by_paper = settings.method == config::Method::paper;
  const auto eligible = [&](const std::string& lemma) {
    const bool is_word = lemma.size() > 1 && lemma.find_first_of("0123456789.") == std::string::npos;
    // A word with one sense cannot change it, but the paper keeps those too.
    return is_word && !language.function_words.contains(lemma) && (by_paper || inventory.count_senses(lemma) > 1);
  };
  auto lemmas =
      by_paper ? lasting_lemmas(census, eligible)
               : frequent_lemmas(census, eligible, static_cast<std::size_t>(settings.max_words), settings.min_uses);
  if (!lemmas.empty()) return lemmas;
  if (by_paper) {
    throw InputError{"no word has 10 uses a year for more than 50 years in a row, as --method paper asks.",
                     "List the targets with --words or --words-file."};
  }
  throw InputError{"no word of the inventory is frequent enough in this corpus to be a target.",
                   "List the targets with --words, or lower --min-uses. Check that the corpus is in English."};
}

}  // namespace

Plan make_plan(const std::vector<ShardEntry>& shards,
               const std::function<std::vector<FormCount>(const ShardEntry&)>& forms_of,
               const config::Settings& settings, const inventory::Inventory& inventory,
               const text::Lemmatizer& lemmatizer) {
  Plan plan;
  plan.shards = shards;
  plan.targets = listed_lemmas(settings.words, inventory, lemmatizer);

  Census census{lemmatizer, shards, plan.targets};
  Progress progress{"Counting words", shards.size()};
  for (const auto& shard : shards) {
    census.add(shard.year, forms_of(shard));
    progress.advance();
  }
  if (plan.targets.empty()) plan.targets = chosen_lemmas(census, settings, inventory, lemmatizer.language());

  plan.readings = census.readings_around(plan.targets);
  plan.years = census.years();
  const std::vector<float> never(plan.years.size());
  for (const auto& target : plan.targets) {
    const auto uses = census.uses_by_year().find(target);
    const auto rates = sample_rates(uses == census.uses_by_year().end() ? never : uses->second, sampled_uses);
    plan.sample_rates.insert(plan.sample_rates.end(), rates.begin(), rates.end());
  }
  return plan;
}

}  // namespace sensedrift::plan
