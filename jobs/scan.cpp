#include <iostream>

#include "job.hpp"
#include "sensedrift/pipeline/summary.hpp"

namespace sensedrift::jobs {
namespace {

void scan(const Call& call, ranks::World& world) {
  work_on(started_or_continued(call, world), call, world, [&](pipeline::Study& study) {
    const auto scanned = pipeline::scan(study, world, pipeline::Rescan::if_files_changed);
    world.on_first([&] { pipeline::print_summary(std::cout, study, scanned); });
  });
}

}  // namespace

Job scan_job() {
  return {"scan",
          {},
          "Read the corpus into the run folder, choose the targets, and print a summary",
          "sensedrift scan --corpus letters/ --out runs/letters --max-words 500",
          stage_options(),
          {},
          scan};
}

}  // namespace sensedrift::jobs
