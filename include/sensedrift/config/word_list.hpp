#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

namespace sensedrift::config {

/// The folded words between commas, semicolons, tabs or line ends. Numbers, and lines that start with #, are skipped.
std::set<std::string> parse_word_list(std::string_view text);

/// Such a list, or a table with a column named "word" or "lemma".
std::set<std::string> read_word_list(const std::filesystem::path& file);

}  // namespace sensedrift::config
