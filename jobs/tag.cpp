#include "job.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift::jobs {
namespace {

void tag(const Call& call, ranks::World& world) {
  const bool proposes = call.choice("new-senses", "later|now") == "now";
  work_on(continued(call, world), call, world, [&](pipeline::Study& study) {
    if (study.settings().induce == config::Induce::thesaurus) {
      throw InputError{"--induce thesaurus tags nothing.", "Use sensedrift induce, or give --induce auto."};
    }
    pipeline::prepare(study, world, pipeline::Rescan::if_settings_changed);
    pipeline::tag(study, world);
    pipeline::induce(study, world, proposes ? pipeline::Proposals::wanted : pipeline::Proposals::if_at_hand);
  });
}

}  // namespace

Job tag_job() {
  return {
      "tag",
      {},
      "Give every use of a target its sense; it goes on where it stopped",
      "mpirun -n 4 sensedrift tag --out runs/letters",
      stage_options(),
      {{"new-senses", "later|now", "later", "when to look for senses that the inventory lacks, which takes the model"}},
      tag};
}

}  // namespace sensedrift::jobs
