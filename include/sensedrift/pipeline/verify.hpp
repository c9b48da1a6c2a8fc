#pragma once

#include <ostream>

#include "sensedrift/pipeline/study.hpp"

namespace sensedrift::pipeline {

/// Reads every file of the run against its checksums, and sees that none is missing or foreign. Damaged HDF5 files are
/// set aside. Any fault is printed, and ends in an InputError.
void verify_files(std::ostream& out, Study& study);

/// Tags so many shards again, and compares that with the blocks. Too little agreement is an InputError.
void verify_tags(std::ostream& out, Study& study, std::size_t shards);

}  // namespace sensedrift::pipeline
