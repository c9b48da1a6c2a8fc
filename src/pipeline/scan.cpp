#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/corpus/reader.hpp"
#include "sensedrift/pipeline/stages.hpp"
#include "sensedrift/plan/planner.hpp"
#include "sensedrift/plan/sharder.hpp"
#include "sensedrift/store/records.hpp"

namespace sensedrift::pipeline {
namespace fs = std::filesystem;
namespace {

/// Raise it when the same corpus and settings give other text or another plan.
constexpr int revision = 1;

std::uint64_t hash_files(const std::vector<corpus::CorpusFile>& files) {
  Hasher hasher;
  for (const auto& file : files) hasher.add(file.name).add(file.size).add(file.modified);
  return hasher.value();
}

Catalog read_into_shards(Study& study, const std::vector<corpus::CorpusFile>& files) {
  Catalog catalog;
  std::set<std::uint64_t> ids;
  plan::Sharder sharder{[&](const Shard& shard) {
    if (!ids.insert(shard.id).second) return;  // an archive can hold one member twice
    catalog.shards.push_back({shard.id, shard.year, static_cast<std::uint32_t>(shard.words.size())});
    store::write(study.folder().shard(catalog.shards.back()), shard);
  }};
  std::uint64_t bytes = 0;
  for (const auto& file : files) bytes += file.size;
  Progress progress{"Reading", bytes};
  catalog.documents =
      corpus::read_corpus(files, study.settings(), study.lemmatizer(),
                          {[&](const Document& document, const auto& sentence) { sharder.add(document, sentence); },
                           [&](std::uint64_t read) { progress.advance(read); }});
  sharder.finish();
  std::ranges::stable_sort(catalog.shards, {}, &ShardEntry::year);
  return catalog;
}

Catalog update_catalog(Study& study, Rescan when) {
  const auto& settings = study.settings();
  const auto folder = study.folder();
  const auto made_from = hash_of(revision, settings.corpus.string(), settings.format, settings.encoding,
                                 settings.year_from, study.lexicon_hash());
  auto old = store::read_if_sound<Catalog>(folder.catalog());
  const bool fits = old && old->made_from == made_from && std::ranges::all_of(old->shards, [&](const auto& shard) {
                      return fs::exists(folder.shard(shard));
                    });
  if (fits && (when == Rescan::if_settings_changed || !fs::exists(settings.corpus))) return std::move(*old);
  const auto files = corpus_files(settings);
  if (fits && old->files_hash == hash_files(files)) return std::move(*old);

  auto catalog = read_into_shards(study, files);
  catalog.made_from = made_from;
  catalog.files_hash = hash_files(files);
  store::write(folder.catalog(), catalog);
  return catalog;
}

Plan update_plan(Study& study, const Catalog& catalog) {
  const auto& settings = study.settings();
  const auto folder = study.folder();
  // With the model's settings, so that `reduce` can tell from the plan alone whether the tags are the ones asked for.
  const auto made_from =
      hash_of(revision, catalog.shards | std::views::transform(&ShardEntry::id), study.lexicon_hash(), settings.words,
              settings.method, settings.max_words, settings.min_uses.value_or(0), settings.model, settings.precision);
  if (auto old = store::read_if_sound<Plan>(folder.plan()); old && old->made_from == made_from) return std::move(*old);

  const auto forms_of = [&](const ShardEntry& shard) {
    return store::read_or_set_aside<std::vector<FormCount>>(folder.shard(shard));
  };
  auto plan = plan::make_plan(catalog.shards, forms_of, settings, study.inventory(), study.lemmatizer());
  plan.made_from = made_from;
  store::write(folder.plan(), plan);
  return plan;
}

void update_folder(Study& study, Rescan when) {
  study.open_folder();
  const auto catalog = update_catalog(study, when);
  const auto plan = update_plan(study, catalog);
  study.remember_settings();

  std::uint64_t words = 0;
  for (const auto& document : catalog.documents) words += document.words;
  note(fmt::format("Corpus: {}, {}, {} to {}; {}", count_of(catalog.documents.size(), "document"),
                   count_of(words, "word"), plan.years.front(), plan.years.back(),
                   count_of(plan.targets.size(), "target")));
}

/// A mistyped corpus should cost no download, and leave no run folder behind.
void check_corpus(const Study& study) {
  if (!fs::exists(study.folder().catalog())) corpus_files(study.settings());
}

}  // namespace

std::vector<corpus::CorpusFile> corpus_files(const config::Settings& settings) {
  if (settings.corpus.empty()) throw InputError{"there is no corpus.", "Name a folder or an archive with --corpus."};
  if (settings.corpus == settings.out) {
    throw InputError{"--out is the corpus itself.", "Give --out a folder of its own."};
  }
  return corpus::list_files(settings.corpus, store::RunFolder::marker);
}

void prepare(Study& study, Rescan when) {
  check_corpus(study);
  study.tagger_hash();  // a fault in the model shows before the corpus is read
  update_folder(study, when);
  make_senses(study);
}

void scan(Study& study, Rescan when) {
  check_corpus(study);
  update_folder(study, when);
}

}  // namespace sensedrift::pipeline
