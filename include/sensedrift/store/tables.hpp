#pragma once

#include <filesystem>

#include "sensedrift/records/results.hpp"

namespace sensedrift::store {

/// The results as tab-separated files.
void write_tables(const std::filesystem::path& folder, const Results& results);

bool has_tables(const std::filesystem::path& folder);

}  // namespace sensedrift::store
