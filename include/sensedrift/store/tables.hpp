#pragma once

#include <filesystem>
#include <span>

#include "sensedrift/records/results.hpp"
#include "sensedrift/records/sense.hpp"
#include "sensedrift/records/space.hpp"

namespace sensedrift::store {

/// The results as tab-separated files, and those of the `parts` one below the other in split/.
/// `drifts` are what the spaces say of the same words, sorted.
void write_tables(const std::filesystem::path& folder, const Results& results, std::span<const Results> parts = {},
                  std::span<const Drift> drifts = {}, int threads = 1);

/// The one of them that has the drifts.
void write_scores(const std::filesystem::path& folder, const Results& results, std::span<const Drift> drifts);

bool has_tables(const std::filesystem::path& folder, bool with_parts);

/// Each document with its date, its words and its metadata.
void write_documents(const std::filesystem::path& file, const Catalog& catalog);

/// Every sense of the targets, with what could be made of its examples.
void write_inventory(const std::filesystem::path& file, const SenseVectors& all);

}  // namespace sensedrift::store
