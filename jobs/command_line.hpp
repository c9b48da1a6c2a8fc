#pragma once

#include <optional>
#include <string>
#include <vector>

#include "job.hpp"

namespace sensedrift::jobs {

std::string overview(const std::vector<Job>& jobs);

std::string help(const Job& job);

/// Nothing if help is asked for.
std::optional<Call> parse(const Job& job, const std::vector<std::string>& words);

}  // namespace sensedrift::jobs
