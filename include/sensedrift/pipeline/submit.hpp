#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "sensedrift/config/site.hpp"
#include "sensedrift/pipeline/study.hpp"
#include "sensedrift/slurm/script.hpp"

namespace sensedrift::pipeline {

/// Checks the inputs and the disk, notes the estimates, and gives the jobs of the run in their order.
std::vector<slurm::Batch> plan_jobs(Study& study, const config::Site& site);

/// Each waits for the one before. If Slurm refuses one, none stays in the queue.
void submit(std::ostream& out, const Study& study, const config::Site& site, const std::vector<slurm::Batch>& jobs);

struct SubmittedJob {
  std::string id;
  std::string name;
  std::filesystem::path log;
};

/// By the last `submit`.
std::vector<SubmittedJob> submitted_jobs(const store::RunFolder& folder);

}  // namespace sensedrift::pipeline
