#pragma once

#include <filesystem>
#include <vector>

#include "sensedrift/spaces/word2vec_file.hpp"
#include "sensedrift/store/run_folder.hpp"

namespace sensedrift::query {

/// Writes a word2vec file for each epoch, named by it, and returns them. It overwrites none.
std::vector<std::filesystem::path> export_spaces(const store::RunFolder& folder, const std::filesystem::path& target,
                                                 spaces::Notation notation, bool is_aligned, int threads);

}  // namespace sensedrift::query
