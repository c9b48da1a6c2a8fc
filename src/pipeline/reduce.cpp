#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/parallel.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/induction/new_senses.hpp"
#include "sensedrift/pipeline/counting.hpp"
#include "sensedrift/pipeline/fit.hpp"
#include "sensedrift/pipeline/publish.hpp"
#include "sensedrift/pipeline/stages.hpp"
#include "sensedrift/store/tables.hpp"
#include "sensedrift/trends/counts_file.hpp"

namespace sensedrift::pipeline {
namespace fs = std::filesystem;
namespace {

/// Raise it when the same blocks and settings give other results.
constexpr int revision = 10;

/// The first is for all documents that count; the others are for the values of the --split column.
std::vector<trends::Findings> findings_for(const Catalog& catalog, const trends::Timeline& timeline,
                                           const config::Settings& settings) {
  std::vector<trends::Findings> findings;
  for (auto& frame : trends::frames_of(catalog, timeline, settings)) {
    findings.emplace_back(std::move(frame), settings);
  }
  return findings;
}

void note_method(const config::Settings& settings, const trends::Frame& whole, const Tags& tags) {
  if (settings.method == config::Method::robust && !whole.control.empty()) {
    note(fmt::format("The mix of \"{}\" is held constant; --control none lets it vary.", whole.control));
  }
  if (settings.checked.empty()) return;
  note(settings.method == config::Method::paper
           ? "--method paper counts tags as they are, and ignores --checked."
           : "The shares are corrected by " + count_of(tags.checked, "checked use"));
}

std::vector<Correction> checked_sample(const config::Settings& settings, const Plan& plan, const SenseTable& table) {
  std::vector<Correction> checked;
  if (settings.checked.empty()) return checked;
  for (const auto& use : inventory::read_checked_uses(settings.checked)) {
    if (!std::ranges::binary_search(plan.targets, use.word)) continue;
    for (const auto& key : use.right) {
      if (key != other_sense && !is_apart(kind_named(key)) &&
          !std::ranges::contains(table.senses_of(use.word), key, &Sense::key)) {
        throw inventory::unknown_sense(use, key);
      }
      checked.push_back({use.word, use.document, use.offset, key});
    }
  }
  return checked;
}

/// Deciding the senses takes most of the time, and new epochs or filters do not need it again.
Tags current_tags(const Merge& merge, const ranks::Crew& crew, const store::RunFolder& folder,
                  std::uint64_t made_from) {
  const bool is_current = crew.from_first([&] {
    if (store::read_if_sound<Tags>(folder.tags()).value_or(Tags{}).made_from == made_from) return true;
    fs::remove(folder.results());
    return false;
  });
  if (!is_current) {
    merge_uses(merge, crew.resuming([&] { return hash_of(made_from, merge.survey.hash()); }), folder.tags(), made_from);
  }
  return store::read<Tags>(folder.tags());
}

std::uint64_t tags_hash(const config::Settings& settings, const Catalog& catalog, const Counting& counting) {
  const auto& table = counting.table;
  Hasher hasher;
  hasher.add(revision).add(catalog.made_from).add(catalog.files_hash).add(table.plan).add(table.made_from);
  hasher.add(settings.fine_senses);
  if (!counting.induction.found.senses.empty()) hasher.add(counting.induction.asked).add(counting.induction.samples);
  for (const auto& file : {settings.groups, settings.checked}) {
    file.empty() ? hasher.add(0) : hasher.add_file(file);
  }
  return hasher.value();
}

/// Without the text, or before `induce` has looked, the table stays as it is.
void list_new_senses(const store::RunFolder& folder, const Induction& induction, const Catalog& catalog,
                     const Results& results) {
  const auto quotes = store::read_if_sound<Quotes>(folder.quotes());
  if (!quotes || quotes->asked != induction.asked) return;
  induction::write_new_senses(folder.new_senses(), induction, *quotes, catalog, results);
}

/// A few at a time, since each holds sums of vectors for every word until it is concluded.
std::vector<Results> conclude(std::span<trends::Findings> findings, bool is_first_rank, const auto& fit) {
  constexpr std::size_t at_once = 3;
  std::vector<Results> all;
  all.reserve(findings.size());
  while (all.size() < findings.size()) {
    const auto some = findings.subspan(all.size(), std::min(at_once, findings.size() - all.size()));
    fit(some);
    for (auto& part : some) all.push_back(is_first_rank ? std::move(part).conclude() : Results{});
  }
  return all;
}

}  // namespace

void reduce(Study& study, ranks::World& world) {
  const auto& settings = study.settings();
  const auto folder = study.folder();
  const Tagged tagged{folder};
  const auto& catalog = tagged.catalog;
  const auto& plan = tagged.plan;
  const Counting counting{folder, tagged, settings};
  const auto& induction = counting.induction;

  const auto of_tags = tags_hash(settings, catalog, counting);
  auto hasher = Hasher{}.add(of_tags).add(induction.asked).add(induction.samples);
  for (const auto& option : config::options()) {
    if (option.scope == config::Scope::results) hasher.add(settings.values[option.name]);
  }
  const ranks::Crew crew{world, study.threads(), folder.scratch("reduce")};
  const bool is_current = crew.from_first([&] {
    if (has_corpus_changed(study, catalog)) note(corpus_has_changed);
    const auto old = store::read_if_sound<Results>(folder.results());
    if (!old || old->made_from != hasher.value() || !fs::exists(folder.tags()) ||
        !store::has_tables(folder.tables(), !settings.split.empty())) {
      return false;
    }
    if (!fs::exists(folder.new_senses())) list_new_senses(folder, induction, catalog, *old);
    note_gaps(*old);
    return true;
  });
  if (is_current) return crew.clear();

  auto findings = findings_for(catalog, trends::timeline_of(catalog, settings), settings);
  Merge merge{plan, counting.table, counting.uses, catalog};
  merge.induction = &induction;
  merge.samples = &counting.samples;
  merge.threads = study.threads();
  merge.grouping = senses::Grouping{settings};
  merge.grouping.check(counting.table.all.senses);
  merge.checked = checked_sample(settings, plan, counting.table);
  const auto tags = current_tags(merge, crew, folder, of_tags);
  if (world.is_first()) note_method(settings, findings.front().frame(), tags);
  auto all = conclude(findings, world.is_first(), [&](auto some) {
    const auto key = [&] { return hash_of(hasher.value(), some.front().frame().part); };
    fit_words(merge, crew.resuming(key), tags, folder.tags(), some);
  });
  world.on_first([&] {
    all.front().made_from = hasher.value();
    all.front().plan = plan.made_from;
    all.front().shards = plan.shards;
    list_new_senses(folder, induction, catalog, all.front());
    publish(folder, all, study.threads());
    study.remember_settings();
    folder.keep_only_shards(plan.shards);  // only now, since the old results pointed into the others
  });
  crew.clear();
}

void reduce_counts(const Study& study) {
  const auto& settings = study.settings();
  const auto folder = study.folder();
  if (fs::exists(folder.catalog())) {
    throw InputError{folder.root().string() + " holds the run of a corpus, whose tables these would replace.",
                     "Give --out a new folder."};
  }
  if (settings.min_confidence > 0 || !settings.checked.empty()) {
    throw InputError{"counts have no single uses to check or to filter by confidence.",
                     "Leave out --checked and --min-confidence."};
  }
  const auto counts = trends::read_counts(settings);
  auto findings = findings_for(counts.catalog, counts.timeline, settings);
  note_method(settings, findings.front().frame(), counts.tags);
  const auto all = conclude(findings, true, [&](auto some) {
    for (auto& part : some) {
      part.set_words(counts.tags);
      parallel_for(counts.by_word.size(), study.threads(),
                   [&](std::size_t word) { part.add(word, {counts.by_word[word]}); });
    }
  });
  publish(folder, all, study.threads());
}

}  // namespace sensedrift::pipeline
