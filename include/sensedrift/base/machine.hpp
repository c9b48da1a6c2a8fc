#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// What a run records of the process that does it.
namespace sensedrift {

std::string host_name();
std::string processor_name();

/// The compiler, and then the files of the shared libraries that are loaded. Their names have their versions.
std::vector<std::string> software();

/// In bytes.
std::uint64_t peak_memory();

}  // namespace sensedrift
