#pragma once

#include <span>

#include "sensedrift/records/results.hpp"
#include "sensedrift/store/run_folder.hpp"

namespace sensedrift::pipeline {

/// Writes the tables of the whole and of its parts, and then the results of the whole.
void publish(const store::RunFolder& folder, std::span<const Results> all, int threads);

/// Tells the user of words and epochs that have nothing to show.
void note_gaps(const Results& results);

}  // namespace sensedrift::pipeline
