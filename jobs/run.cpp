#include "job.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift::jobs {
namespace {

void run(const Call& call, ranks::World& world) {
  work_on(
      started_or_continued(call, world), call, world,
      [&](pipeline::Study& study) {
        const bool finds_senses = study.settings().induce == config::Induce::thesaurus ||
                                  ranks::from_first(world, [&] { return study.may_tag(); });
        if (finds_senses) {
          pipeline::find_changes(study, world, pipeline::Rescan::if_files_changed);
          world.on_first([&] { print_outcome(study); });
        }
        find_drift(study, world, !finds_senses);
      },
      Report::wanted);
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
