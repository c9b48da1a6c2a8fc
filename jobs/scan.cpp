#include "job.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift::jobs {
namespace {

void scan(const Call& call, ranks::World& world) {
  pipeline::Study study{started_or_continued(call, world), world.placement()};
  world.on_first([&] { pipeline::scan(study, pipeline::Rescan::if_files_changed); });
}

}  // namespace

Job scan_job() {
  return {"scan",
          {},
          "Read the corpus into the run folder, and choose the targets",
          "sensedrift scan --corpus letters/ --out runs/letters --max-words 500",
          stage_options(),
          {},
          scan};
}

}  // namespace sensedrift::jobs
