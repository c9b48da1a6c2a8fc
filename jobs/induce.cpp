#include "job.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift::jobs {
namespace {

void induce(const Call& call, ranks::World& world) {
  auto settings = started_or_continued(call, world);
  if (ranks::from_first(world, [&] { return pipeline::Study{settings, world.placement()}.has_ngrams(); })) {
    settings.values.set("induce", "thesaurus", {});
    settings = config::Settings{settings.values};
  }
  if (settings.induce == config::Induce::none || settings.method == config::Method::paper) {
    throw InputError{"this run is set to induce nothing.", "Give --induce auto and --method robust."};
  }
  work_on(
      settings, call, world,
      [&](pipeline::Study& study) {
        pipeline::find_changes(
            study, world,
            call.values.has("corpus") ? pipeline::Rescan::if_files_changed : pipeline::Rescan::if_settings_changed);
        world.on_first([&] { print_outcome(study); });
      },
      Report::renewed_if_there);
}

}  // namespace

Job induce_job() {
  return {"induce",
          {},
          "Find senses in the corpus itself, and those that the inventory lacks",
          "sensedrift induce --corpus reports/ --language zh --out runs/reports\n  sensedrift induce --corpus "
          "5grams/ --out runs/books --induce thesaurus",
          stage_options(),
          {},
          induce};
}

}  // namespace sensedrift::jobs
