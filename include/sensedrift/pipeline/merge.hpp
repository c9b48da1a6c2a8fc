#pragma once

#include <filesystem>
#include <span>

#include "sensedrift/records/plan.hpp"
#include "sensedrift/records/sense.hpp"
#include "sensedrift/records/tags.hpp"
#include "sensedrift/senses/groups.hpp"
#include "sensedrift/store/blocks.hpp"
#include "sensedrift/store/records.hpp"

namespace sensedrift::pipeline {

/// Blocks that cover a plan, and how to read them.
struct Merge {
  const Plan& plan;
  const SenseTable& table;
  const store::Survey& survey;
  const Catalog& catalog;
  std::filesystem::path scratch;
  std::uint64_t most_uses_in_memory = 1'000'000;  ///< Or those of one word, if it has more.
  senses::Grouping grouping;
  std::vector<Correction> checked;  ///< A use with several right senses is there once for each.
  int threads = 1;

  /// The row in the catalog, for a use in this shard of the plan.
  [[nodiscard]] std::uint32_t document_of(std::uint32_t shard, const Use& use) const {
    return catalog.sections.at(catalog.shards[shard].first_section + use.document).document;
  }
};

/// Sorts the uses by word on disk, gives each its sense, and adds them to `file`.
Tags merge_uses(const Merge& merge, store::TagsWriter& file);

}  // namespace sensedrift::pipeline
