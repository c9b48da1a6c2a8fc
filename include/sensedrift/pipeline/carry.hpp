#pragma once

#include <filesystem>

#include "sensedrift/pipeline/study.hpp"

/// Folders to take elsewhere. `target` must be new or empty, and appears whole or not at all.
namespace sensedrift::pipeline {

/// Copies of all that the settings name, and a configuration file that names the copies. Returns that file.
std::filesystem::path gather_inputs(Study& study, const std::filesystem::path& target);

/// The run without any sentence of its corpus.
void copy_without_text(const store::RunFolder& folder, const std::filesystem::path& target);

}  // namespace sensedrift::pipeline
