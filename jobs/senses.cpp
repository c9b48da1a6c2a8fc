#include "job.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift::jobs {
namespace {

void senses(const Call& call, ranks::World& world) {
  work_on(continued(call, world), call, world,
          [&](pipeline::Study& study) { pipeline::prepare(study, world, pipeline::Rescan::if_settings_changed); });
}

}  // namespace

Job senses_job() {
  return {"senses",
          {},
          "Make a vector for each sense of the targets",
          "sensedrift senses --out runs/letters",
          stage_options(),
          {},
          senses};
}

}  // namespace sensedrift::jobs
