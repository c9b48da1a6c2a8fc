#include "job.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift::jobs {
namespace {

void embed(const Call& call, ranks::World& world) {
  work_on(started_or_continued(call, world), call, world, [&](pipeline::Study& study) {
    if (!pipeline::embed(study, world)) throw pipeline::too_little_text(study.settings());
  });
}

}  // namespace

Job embed_job() {
  return {"embed",
          {},
          "Train a word2vec space on each epoch; it needs no model and no inventory",
          "sensedrift embed --corpus letters/ --out runs/letters --epoch-years 50",
          stage_options(),
          {},
          embed};
}

}  // namespace sensedrift::jobs
