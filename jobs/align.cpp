#include "job.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift::jobs {
namespace {

void align(const Call& call, ranks::World& world) {
  pipeline::Study study{started_or_continued(call, world), world.placement()};
  if (!pipeline::embed(study, world)) throw pipeline::too_little_text(study.settings());
  world.on_first([&] {
    pipeline::align(study);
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
