#include "sensedrift/pipeline/submit.hpp"

#include <iostream>

#include "job.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/base/progress.hpp"

namespace sensedrift::jobs {
namespace {

config::Site site_for(const Call& call) {
  const auto named = call.own.at("site").empty() ? environment_variable("SENSEDRIFT_SITE") : call.own.at("site");
  if (named) return config::read_site(*named);
  note("Without a --site file, this asks for one node of the default partition, and no GPU");
  return {};
}

void submit(const Call& call, ranks::World& world) {
  pipeline::Study study{started_or_continued(call, world), world.placement()};
  world.on_first([&] {
    const auto site = site_for(call);
    const auto jobs = pipeline::plan_jobs(study, site);
    if (call.own.at("dry-run").empty()) {
      pipeline::submit(std::cout, study, site, jobs);
      return note("Follow it with: sensedrift status " + slurm::shell_word(study.folder().root().string()));
    }
    for (const auto& job : jobs) std::cout << slurm::script_for(job, site) << '\n';
  });
}

}  // namespace

Job submit_job() {
  return {"submit",
          {},
          "Check a run, estimate it, and submit its stages to Slurm as dependent jobs",
          "sensedrift submit coha.toml --site site.toml",
          stage_options(),
          {{"site", "FILE", "", "the cluster's account, partitions, modules and GPUs (default: $SENSEDRIFT_SITE)"},
           {"dry-run", "", "", "print the scripts, and submit nothing"}},
          submit};
}

}  // namespace sensedrift::jobs
