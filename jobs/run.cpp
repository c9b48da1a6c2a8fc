#include <iostream>

#include "job.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift::jobs {
namespace {

void run(const Call& call, ranks::World& world) {
  pipeline::Study study{started_or_continued(call, world), world.placement()};
  const auto& settings = study.settings();
  const bool finds_senses =
      settings.induce == config::Induce::thesaurus ||
      ((settings.spaces.empty() || !settings.corpus.empty()) && !pipeline::has_ngrams(settings, world));
  if (finds_senses) {
    pipeline::find_changes(study, world, pipeline::Rescan::if_files_changed);
    world.on_first([&] { print_outcome(study); });
  }
  const bool has_spaces = (settings.has_spaces() || !finds_senses) && pipeline::embed(study, world);
  if (!has_spaces && !finds_senses) throw pipeline::too_little_text(settings);
  world.on_first([&] {
    if (!has_spaces) {
      if (settings.has_spaces()) note("No epoch has enough text for a word2vec space.");
      return pipeline::drop_alignment(study);
    }
    pipeline::align(study);
    if (finds_senses) std::cout << '\n';
    print_drift(study);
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
