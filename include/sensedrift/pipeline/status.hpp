#pragma once

#include <ostream>

#include "sensedrift/store/run_folder.hpp"

namespace sensedrift::pipeline {

/// How far each stage is, what the last job and its ranks do or why it ended, and what waits in Slurm's queue.
void print_status(std::ostream& out, const store::RunFolder& folder);

}  // namespace sensedrift::pipeline
