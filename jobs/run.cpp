#include "job.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift::jobs {
namespace {

void run(const Call& call, ranks::World& world) {
  pipeline::Study study{started_or_continued(call, world), world.placement()};
  pipeline::prepare(study, world, pipeline::Rescan::if_files_changed);
  pipeline::tag(study, world);
  world.on_first([&] {
    pipeline::reduce(study);
    print_outcome(study);
  });
}

}  // namespace

Job run_job() {
  return {"run",
          {},
          "Do every stage that is out of date, and print the largest changes",
          "sensedrift run --corpus letters/ --out runs/letters --words plant,energy,gay",
          stage_options(),
          {},
          run};
}

}  // namespace sensedrift::jobs
