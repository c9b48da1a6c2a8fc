#pragma once

#include <cstdint>
#include <vector>

#include "sensedrift/base/error.hpp"
#include "sensedrift/corpus/files.hpp"
#include "sensedrift/pipeline/study.hpp"
#include "sensedrift/ranks/crew.hpp"
#include "sensedrift/records/plan.hpp"
#include "sensedrift/records/space.hpp"
#include "sensedrift/trends/epochs.hpp"

/// Each stage reads and writes the run folder, and does nothing if what it wrote is up to date.
/// All ranks call those that take a `World`.
namespace sensedrift::pipeline {

std::vector<std::vector<ShardEntry>> shards_by_year(const std::vector<ShardEntry>& shards);

enum class Rescan : std::uint8_t {
  if_files_changed,
  if_settings_changed,  ///< For later stages, which may run where the corpus is out of reach.
};

/// Only the first rank has it.
struct Scanned {
  Catalog catalog;
  Plan plan;
  trends::Timeline timeline;
};

/// Writes the corpus's text and catalog. Only the first rank gets it.
Catalog read_corpus(Study& study, ranks::World& world, Rescan when, bool needs_model);

constexpr std::string_view corpus_has_changed =
    "The corpus's files have changed since they were read. This goes on with the text as it was; `run` reads them "
    "again.";

/// Whether the corpus is within reach, and its files are not those that were read.
bool has_corpus_changed(Study& study, const Catalog& catalog);

/// Reads the corpus, and then writes the plan.
Scanned scan(Study& study, ranks::World& world, Rescan when);

/// Writes the calibration, and the vectors of the senses that the plan needs.
void make_senses(Study& study, ranks::World& world);

/// Both of the above.
void prepare(Study& study, ranks::World& world, Rescan when);

/// Tags whatever no block has yet. Safe to kill and to run again, on any number of ranks.
void tag(Study& study, ranks::World& world);

enum class Proposals : std::uint8_t {
  wanted,
  if_at_hand,  ///< Only where senses are induced anyway.
};

/// After `tag`: finds the senses of the targets that have none and tags what that leaves, and proposes new senses for
/// the others.
void induce(Study& study, ranks::World& world, Proposals proposals);

/// From the corpus to the results and the tables, without a model.
void induce_by_thesaurus(Study& study, ranks::World& world);

/// All stages that lead to the results, by the route that the settings ask for.
void find_changes(Study& study, ranks::World& world, Rescan when);

/// Writes the results and the tables, from the blocks.
void reduce(Study& study, ranks::World& world);

/// The same from `Settings::counts`.
void reduce_counts(const Study& study);

/// Trains the epochs that have no space yet, or imports them, and lists them. Safe to kill and to run again.
/// False if no epoch has enough text, which leaves the old list as it is.
[[nodiscard]] bool embed(Study& study, ranks::World& world);
InputError too_little_text(const config::Settings& settings);

/// Writes the alignment and its tables.
void align(Study& study);

/// For a run that no longer has spaces. What was trained stays.
void drop_alignment(const Study& study);

/// The overall drift, if the spaces are of the same text and epochs as the results.
std::vector<Drift> drift_beside(const store::RunFolder& folder, const Results& results);

}  // namespace sensedrift::pipeline
