#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sensedrift/trends/history.hpp"

namespace sensedrift::trends {

/// A table with the columns word, sense, pos, epoch and count, by word. Rows of one cell are added up, after their
/// epochs have been gathered into ones of `epoch_years`.
std::map<std::string, std::vector<SenseCounts>> read_counts(const std::filesystem::path& file, int epoch_years);

}  // namespace sensedrift::trends
