#include "job.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift::jobs {
namespace {

void align(const Call& call, ranks::World& world) {
  const bool are_needed = call.choice("little-text", "error|skip") == "error";
  work_on(
      started_or_continued(call, world), call, world,
      [&](pipeline::Study& study) { find_drift(study, world, are_needed); }, Report::renewed_if_there);
}

}  // namespace

Job align_job() {
  return {"align",
          {},
          "Bring the spaces into one frame, and measure how far each word moved",
          "sensedrift align --out runs/letters\n  sensedrift align --spaces vectors/ --out runs/vectors",
          stage_options(),
          {{"little-text", "error|skip", "error", "what to do if no epoch has enough text for a space"}},
          align};
}

}  // namespace sensedrift::jobs
