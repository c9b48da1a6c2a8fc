#pragma once

#include <functional>
#include <string_view>

#include "sensedrift/pipeline/study.hpp"
#include "sensedrift/ranks/world.hpp"
#include "sensedrift/store/logs.hpp"

namespace sensedrift::pipeline {

/// Does `work` as the one job in the run folder: locked, recorded under logs/, watched for hangs, and stopped in good
/// order by SIGTERM or SIGUSR1. All ranks call it. A job that fails before it has made anything leaves no run folder.
void attempt(Study& study, ranks::World& world, std::string_view command, const std::function<void()>& work);

/// Whether a job is at work in the folder, as far as can be told at once.
bool is_busy(const store::RunFolder& folder);
/// That is an InputError.
void refuse_if_busy(const store::RunFolder& folder);

}  // namespace sensedrift::pipeline
