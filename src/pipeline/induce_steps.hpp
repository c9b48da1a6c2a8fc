#pragma once

#include <functional>
#include <vector>

#include "sensedrift/induction/word.hpp"
#include "sensedrift/pipeline/counting.hpp"
#include "sensedrift/pipeline/study.hpp"
#include "sensedrift/ranks/crew.hpp"

namespace sensedrift::pipeline {

/// The steps of `induce`. All ranks call them.

/// For each target. Only the first rank has any.
using Clusters = std::vector<std::vector<induction::Cluster>>;

/// Has the --sample-model read the sampled uses of each block that it has not read. Returns `Induction::samples`.
std::uint64_t mark_samples(Study& study, ranks::World& world, const Tagged& tagged);

/// Adds the clusters of the targets that have this role, from the vectors of `blocks`.
void cluster_words(Study& study, const ranks::Crew& any_crew, const Tagged& tagged, const store::Survey& blocks,
                   Role role, Clusters& clusters);

/// Looks for earlier uses of the proposals among those that were not sampled.
void find_earliest(Study& study, ranks::Crew& crew, const Tagged& tagged, Clusters& clusters);

struct Cited {
  Quote quote;
  std::string text;  ///< As the encoder reads it.
  TextSpan word;
};

/// Only the first rank gives uses, and gets their sentences.
std::vector<Cited> cite_uses(const Study& study, ranks::Crew& crew, const Plan& plan, const std::vector<Use>& uses);

struct TagWork {
  const Plan& plan;
  const SenseTable& table;
  std::filesystem::path blocks;
  std::function<void(Block&)> finish;  ///< Before a block is written. It may be empty.
};

/// Tags what the survey lacks, which only the first rank makes.
void tag_rest(Study& study, ranks::World& world, const TagWork& task, const std::function<store::Survey()>& survey);

}  // namespace sensedrift::pipeline
