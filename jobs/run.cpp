#include <iostream>

#include "job.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift::jobs {
namespace {

void run(const Call& call, ranks::World& world) {
  pipeline::Study study{started_or_continued(call, world), world.placement()};
  const auto& settings = study.settings();
  const bool has_sentences =
      (settings.spaces.empty() || !settings.corpus.empty()) && !pipeline::has_ngrams(settings, world);
  if (has_sentences) {
    pipeline::prepare(study, world, pipeline::Rescan::if_files_changed);
    pipeline::tag(study, world);
    world.on_first([&] {
      pipeline::reduce(study);
      print_outcome(study);
    });
    if (!settings.has_spaces()) return world.on_first([&] { pipeline::drop_alignment(study); });
  }
  pipeline::embed(study, world, pipeline::Rescan::if_files_changed);
  world.on_first([&] {
    if (pipeline::align(study)) {
      if (has_sentences) std::cout << '\n';
      return print_drift(study);
    }
    if (!has_sentences) pipeline::check_spaces(study);
    note("No epoch has enough text for a word2vec space.");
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
