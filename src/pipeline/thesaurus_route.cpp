#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/ranges.h>

#include "epoch_sources.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/parallel.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/induction/matching.hpp"
#include "sensedrift/induction/neighbour_senses.hpp"
#include "sensedrift/inventory/entry.hpp"
#include "sensedrift/pipeline/publish.hpp"
#include "sensedrift/pipeline/stages.hpp"
#include "sensedrift/spaces/thesaurus.hpp"
#include "sensedrift/store/records.hpp"
#include "sensedrift/store/tables.hpp"

namespace sensedrift::pipeline {
namespace {

using induction::NeighbourSenses;

/// Raise it when the same text gives other results.
constexpr int revision = 1;

struct EpochWord {
  std::string word;
  std::uint64_t uses = 0;
  std::vector<induction::NeighbourCluster> clusters;
};

std::set<std::string> listed_units(Study& study) {
  std::set<std::string> units;
  for (const auto& word : study.settings().words) {
    units.insert(study.unit_of({study.lemmatizer().speller().standard(word)}));
  }
  return units;
}

/// The listed words, or else the epoch's most used content words.
std::vector<EpochWord> cluster_epoch(Study& study, const spaces::EpochText& text, std::uint32_t epoch,
                                     const std::set<std::string>& listed) {
  const auto thesaurus = spaces::make_thesaurus(spaces::telling_features(text, text.passages));
  std::vector<EpochWord> words;
  for (std::uint32_t row = 0; row < text.words.size(); ++row) {
    const auto& word = text.words[row];
    const bool is_wanted = listed.empty()
                               ? std::ssize(words) < study.settings().max_words && unicode::has_letter(word) &&
                                     !study.language().function_words.contains(word)
                               : listed.contains(word);
    if (!is_wanted) continue;
    auto& own = words.emplace_back(word, text.counts[row]);
    for (const auto& rows : spaces::neighbour_clusters(thesaurus, row)) {
      auto& cluster = own.clusters.emplace_back(epoch);
      for (const auto neighbour : rows) cluster.words.push_back(text.words[neighbour]);
    }
  }
  return words;
}

std::vector<NeighbourSenses> find_senses(Study& study, ranks::Crew& crew, const EpochSource& source) {
  constexpr int usual_fewest_uses = 50;
  const auto& settings = study.settings();
  const auto listed = crew.from_first([&] {
    const auto units = listed_units(study);
    return std::vector<std::string>{units.begin(), units.end()};
  });
  std::map<std::string, EpochWord> all;
  for (const auto& word : listed) all[word].word = word;
  const auto work = [&](std::size_t epoch) {
    return cluster_epoch(study, text_of(study, source, epoch, 1), static_cast<std::uint32_t>(epoch),
                         {listed.begin(), listed.end()});
  };
  crew.gather("Making thesauri", source.epochs.size(), work, [&](std::size_t /*epoch*/, std::vector<EpochWord> words) {
    for (auto& word : words) {
      auto& sum = all[word.word];
      sum.word = word.word;
      sum.uses += word.uses;
      std::ranges::move(word.clusters, std::back_inserter(sum.clusters));
    }
  });
  return crew.from_first([&] {
    std::vector<EpochWord*> chosen;
    for (auto& [word, own] : all) {
      if (!listed.empty() || std::cmp_greater_equal(own.uses, settings.min_uses.value_or(usual_fewest_uses))) {
        chosen.push_back(&own);
      }
    }
    if (chosen.empty()) {
      throw InputError{"no word is frequent enough in this corpus to be a target.", "Lower --min-uses."};
    }
    std::ranges::stable_sort(chosen, std::greater{}, &EpochWord::uses);
    if (listed.empty()) chosen.resize(std::min(chosen.size(), static_cast<std::size_t>(settings.max_words)));
    std::ranges::sort(chosen, {}, &EpochWord::word);
    std::vector<NeighbourSenses> words(chosen.size());
    parallel_for(words.size(), study.threads(), [&](std::size_t row) {
      words[row] = {chosen[row]->word,
                    induction::match_clusters(std::move(chosen[row]->clusters), source.epochs.size())};
      if (words[row].senses.empty()) words[row].senses.emplace_back();
    });
    return words;
  });
}

Tags tags_of(std::span<const NeighbourSenses> words, std::span<const trends::Tally> tallies, std::uint64_t made_from) {
  Tags tags{made_from};
  for (const auto& [word, senses] : words) {
    const auto row = static_cast<std::uint32_t>(tags.words.size());
    const std::uint8_t occurs = tallies[row].counts.empty() ? 0 : 1;
    tags.words.push_back(
        {word, occurs, static_cast<std::uint32_t>(tags.senses.size()), static_cast<std::uint32_t>(senses.size())});
    for (int number = 0; const auto& neighbours : senses) {
      const auto key = fmt::format("{}t{}", inventory::key_prefix(word), ++number);
      const auto listed = [&](int most) {
        return fmt::format("{}", fmt::join(neighbours | std::views::take(most), ", "));
      };
      tags.senses.push_back({row, key, "", listed(12), listed(3), key, std::string{induced_usage}});
    }
  }
  return tags;
}

/// The epochs' texts know their documents only by a hash, so they are numbered anew.
struct Counted {
  Catalog catalog;
  std::vector<std::uint32_t> epoch_of;  ///< Of each document, in the source.
  std::vector<trends::Tally> tallies;

  void add(std::size_t epoch, const SpaceEntry& entry, std::span<const induction::NeighbourCount> counts,
           bool has_documents) {
    const auto first = static_cast<std::uint32_t>(catalog.documents.size());
    const auto last = counts.empty() ? 0 : std::ranges::max(counts, {}, &induction::NeighbourCount::document).document;
    catalog.documents.resize(first + last + 1, {has_documents ? entry.name : "", entry.first_day, entry.last_day});
    catalog.documents[first].words = static_cast<std::uint64_t>(entry.words);
    epoch_of.resize(catalog.documents.size(), static_cast<std::uint32_t>(epoch));
    for (const auto& own : counts) {
      auto& tally = tallies[own.word];
      const auto uses = static_cast<double>(own.uses);
      const trends::Count count{first + own.document, own.sense, uses, uses, not_available, not_available};
      if (own.rival != own.sense) tally.doubts.push_back({count, own.rival});
      if (tally.counts.empty() || tally.counts.back().document != count.document ||
          tally.counts.back().sense != count.sense) {
        tally.counts.push_back(count);
      } else {
        tally.counts.back().seen = tally.counts.back().uses += uses;
      }
    }
  }
};

Results conclude(const Study& study, const EpochSource& source, std::span<const NeighbourSenses> words, Counted counted,
                 std::uint64_t made_from) {
  auto settings = study.settings();
  settings.where.clear();  // the source has applied it
  trends::Timeline timeline{
      trends::make_epochs(settings, {source.epochs.front().first_day, source.epochs.back().last_day})};
  for (const auto epoch : counted.epoch_of) {
    timeline.of_document.push_back(trends::epoch_at(timeline.epochs, source.epochs[epoch].first_day));
  }
  for (auto& epoch : timeline.epochs) epoch.words = 0;
  trends::Findings findings{std::move(trends::frames_of(counted.catalog, timeline, settings).front()), settings};
  findings.set_words(tags_of(words, counted.tallies, made_from));
  parallel_for(words.size(), study.threads(),
               [&](std::size_t word) { findings.add(word, std::move(counted.tallies[word])); });
  return std::move(findings).conclude();
}

void refuse_other_options(const config::Settings& settings) {
  const bool controls = !settings.control.empty() && unicode::fold(settings.control) != "none";
  if (!settings.split.empty() || controls || !settings.checked.empty() || !settings.groups.empty() ||
      settings.min_confidence > 0 || settings.on_senses || !settings.sample_model.empty()) {
    throw InputError{
        "a thesaurus knows neither single uses nor the metadata of their documents.",
        "Leave out --split, --control, --checked, --groups, --min-confidence, --sample-model and --units senses."};
  }
}

}  // namespace

void induce_by_thesaurus(Study& study, ranks::World& world) {
  const auto& settings = study.settings();
  const auto folder = study.folder();
  refuse_other_options(settings);
  ranks::Crew any_crew{world, study.threads(), folder.scratch("thesaurus")};
  const bool has_documents = !any_crew.from_first([&] { return study.has_ngrams(); });
  const auto source = has_documents ? sentence_source(study, any_crew) : ngram_source(study, any_crew);
  const auto made_from = any_crew.from_first([&] {
    auto hasher = Hasher{}.add(revision).add(study.lexicon_hash());
    for (const auto& epoch : source.epochs) hasher.add(epoch.id).add(epoch.name);
    for (const auto& option : config::options()) {
      if (option.scope == config::Scope::call || option.scope == config::Scope::report) continue;
      hasher.add(settings.values[option.name]);
    }
    const auto old = store::read_if_sound<Results>(folder.results());
    return old && old->made_from == hasher.value() && store::has_tables(folder.tables(), false) ? 0 : hasher.value();
  });
  if (made_from == 0) return any_crew.clear();
  auto crew = any_crew.resuming([&] { return made_from; });
  std::vector<std::size_t> epochs(source.epochs.size());
  std::ranges::iota(epochs, 0);
  world.on_each([&] { study.language(); });
  source.prepare(epochs);
  const auto words = find_senses(study, crew, source);
  Counted counted{.tallies = std::vector<trends::Tally>(words.size())};
  crew.gather(
      "Counting senses", epochs.size(),
      [&](std::size_t epoch) {
        return induction::count_senses(text_of(study, source, epoch, 1), words, has_documents);
      },
      [&](std::size_t epoch, const auto& counts) { counted.add(epoch, source.epochs[epoch], counts, has_documents); });
  world.on_first([&] {
    auto results = conclude(study, source, words, std::move(counted), made_from);
    results.made_from = made_from;
    results.plan = store::if_sound(folder.plan(), store::read_plan_hash).value_or(0);
    publish(folder, {&results, 1}, study.threads());
    study.remember_settings();
  });
  crew.clear();
}

}  // namespace sensedrift::pipeline
