#pragma once

#include <filesystem>
#include <string>

#include "sensedrift/config/options.hpp"

/// Configuration files.
namespace sensedrift::config {

/// Each key is an option. Relative paths start from the file's folder.
Values read_values(const std::filesystem::path& file);

/// Writes what a run folder remembers, defaults included, as a file that `read_values` reads. `changed` are written
/// in their place, just as they are.
void write_values(const std::filesystem::path& file, const Values& values,
                  const std::map<std::string, std::string>& changed = {});

}  // namespace sensedrift::config
