#pragma once

#include <filesystem>
#include <map>
#include <ostream>
#include <string>

#include "sensedrift/query/run_view.hpp"

namespace sensedrift::eval {

/// How much each lemma changed, as people judged it.
using Ratings = std::map<std::string, double>;

/// The table of a folder in the DWUG layout.
std::filesystem::path ratings_in(const std::filesystem::path& folder);

/// A table of words and ratings, with or without a header; or a folder in the DWUG layout.
Ratings read_ratings(const std::filesystem::path& path);

/// Prints how well each score of the run ranks the words that it has.
void score_change(std::ostream& out, const Ratings& ratings, const query::RunView& run);

}  // namespace sensedrift::eval
