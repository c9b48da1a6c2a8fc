#pragma once

#include <filesystem>
#include <ostream>

#include "sensedrift/query/run_view.hpp"

namespace sensedrift::eval {

/// Prints how well a run on `write_dwug_corpus` of the folder has its clusters, and their gains and losses.
void score_induced(std::ostream& out, const std::filesystem::path& folder, query::RunView& run);

}  // namespace sensedrift::eval
