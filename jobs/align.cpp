#include "job.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift::jobs {
namespace {

void align(const Call& call, ranks::World& world) {
  pipeline::Study study{started_or_continued(call, world), world.placement()};
  pipeline::embed(study, world, rescan_for(call));
  world.on_first([&] {
    if (!pipeline::align(study)) pipeline::check_spaces(study);
    print_drift(study);
  });
}

}  // namespace

Job align_job() {
  return {"align",
          {},
          "Bring the spaces into one frame, and measure how far each word moved",
          "sensedrift align --out runs/letters\n  sensedrift align --spaces vectors/ --out runs/vectors",
          stage_options(),
          {},
          align};
}

}  // namespace sensedrift::jobs
