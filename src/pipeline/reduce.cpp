#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/pipeline/merge.hpp"
#include "sensedrift/pipeline/stages.hpp"
#include "sensedrift/store/tables.hpp"
#include "sensedrift/trends/counts_file.hpp"

namespace sensedrift::pipeline {
namespace fs = std::filesystem;
namespace {

/// Raise it when the same blocks and settings give other results.
constexpr int revision = 5;

InputError unfinished(const store::RunFolder& folder, const std::string& cause) {
  return {cause,
          fmt::format("sensedrift run --out {} does what is left, and keeps what is done.", folder.root().string())};
}

void check_complete(const store::RunFolder& folder, const Plan& plan, const store::Survey& survey) {
  if (!survey.unusable.empty()) {
    throw unfinished(folder,
                     fmt::format("{} {}.", survey.unusable.front().file.string(), survey.unusable.front().reason));
  }
  if (const auto missing = plan.shards.size() - survey.finished_shards(); missing > 0) {
    throw unfinished(folder,
                     fmt::format("{} of {} are not tagged yet.", missing, count_of(plan.shards.size(), "shard")));
  }
}

trends::Periods periods_of(const config::Settings& settings, const Results& results) {
  const auto epoch = [&](const std::string& name, const char* option) -> std::optional<std::uint32_t> {
    if (name.empty()) return std::nullopt;
    return trends::epoch_named(results.epochs, name, option);
  };
  return {epoch(settings.reference, "--reference"), epoch(settings.focus, "--focus")};
}

void note_gaps(const Results& results) {
  std::map<std::string, std::vector<std::string>> words;
  for (const auto& word : results.words) words[word.status()].push_back(word.word);
  if (std::ranges::all_of(results.senses, [](const auto& sense) { return sense.key == other_sense; })) {
    words.erase("no senses");
  }
  for (const auto& [status, remark] : {std::pair{"absent", "Absent from the corpus"},
                                       {"no senses", "Used, but never in a sense of their own"},
                                       {"one epoch", "In one epoch only, so without a trend"}}) {
    if (words.contains(status)) note(fmt::format("{}: {}", remark, some_of(words[status])));
  }
  std::vector<std::string> empty;
  for (const auto& epoch : results.epochs) {
    if (epoch.words == 0) empty.push_back(epoch.name);
  }
  if (!empty.empty()) note("Epochs without text: " + some_of(empty));
}

/// The results appear last, so tables that a kill left half old and half new are never taken for finished.
void publish(const store::RunFolder& folder, const Results& results, store::ResultsWriter& file) {
  fs::remove(folder.results());
  store::write_tables(folder.tables(), results);
  file.finish(results);
  note_gaps(results);
}

}  // namespace

void reduce(const Study& study) {
  const auto& settings = study.settings();
  const auto folder = study.folder();
  if (!fs::exists(folder.plan())) {
    throw InputError{folder.root().string() + " has no scanned corpus.",
                     "Start with sensedrift run, or give --counts."};
  }
  const auto catalog = store::read<Catalog>(folder.catalog());
  const auto plan = store::read<Plan>(folder.plan());
  const auto table = store::read_if_sound<SenseTable>(folder.senses());
  if (!table || table->plan != plan.made_from ||
      !std::ranges::equal(plan.shards, catalog.shards, {}, &ShardEntry::id, &ShardEntry::id)) {
    throw unfinished(folder, "this run has not been tagged with its present corpus and settings.");
  }
  const auto survey = store::survey_blocks(folder.blocks(table->made_from), table->made_from, plan);
  check_complete(folder, plan, survey);

  Results results;
  Hasher hasher;
  hasher.add(revision).add(catalog.made_from).add(catalog.files_hash).add(plan.made_from).add(table->made_from);
  for (const auto& option : config::options()) {
    if (option.scope == config::Scope::results) hasher.add(settings.values[option.name]);
  }
  if (!settings.groups.empty()) hasher.add_file(settings.groups);
  results.made_from = hasher.value();
  if (const auto old = store::read_if_sound<Results>(folder.results());
      old && old->made_from == results.made_from && store::has_tables(folder.tables())) {
    return note_gaps(*old);
  }
  results.plan = plan.made_from;
  results.shards = plan.shards;
  const auto timeline = trends::timeline_of(catalog, settings);
  results.epochs = timeline.epochs;
  Merge merge{plan, *table, survey, catalog, timeline, periods_of(settings, results), folder.root()};
  merge.threads = study.threads();
  merge.grouping = senses::Grouping{settings};
  merge.grouping.check(table->all.senses);
  store::ResultsWriter file{folder.results()};
  merge_uses(merge, results, file);
  merge_vectors(merge, results);
  publish(folder, results, file);
  study.remember_settings();
  folder.keep_only_shards(plan.shards);  // only now, since the old results pointed into the others
}

void reduce_counts(const Study& study) {
  const auto& settings = study.settings();
  const auto folder = study.folder();
  if (fs::exists(folder.plan())) {
    throw InputError{folder.root().string() + " holds the run of a corpus, whose tables these would replace.",
                     "Give --out a new folder."};
  }
  Results results;
  const auto [epochs, words] = trends::read_counts(settings);
  results.epochs = epochs;
  const auto periods = periods_of(settings, results);
  for (const auto& [word, senses] : words) trends::add_word(results, {word}, senses, periods);

  study.open_folder();
  store::ResultsWriter file{folder.results()};
  publish(folder, results, file);
}

}  // namespace sensedrift::pipeline
