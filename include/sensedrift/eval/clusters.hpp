#pragma once

#include <filesystem>
#include <map>
#include <ostream>

#include "sensedrift/eval/tagging.hpp"

namespace sensedrift::eval {

/// The uses of a folder in the DWUG layout, each with its cluster as its key. Those in no cluster are left out.
TestSet read_dwug(const std::filesystem::path& folder);

/// Prints the adjusted Rand index between groups and clusters: for each word, for every second word, and for all.
void score_clusters(std::ostream& out, const std::vector<Answer>& answers);

/// For each word, the gold label and ours of each use.
using Labellings = std::map<std::string, std::vector<std::pair<std::string, std::string>>>;

/// The mean index, for every second word and for all.
void print_agreement(std::ostream& out, const Labellings& by_word);

}  // namespace sensedrift::eval
