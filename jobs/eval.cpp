#include <iostream>

#include "job.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/eval/wsd.hpp"
#include "sensedrift/inventory/tagged_text.hpp"

namespace sensedrift::jobs {
namespace {

void evaluate(const Call& call, ranks::World& world) {
  world.on_first([&] {
    if (call.arguments[0] != "wsd") {
      throw InputError{"there is no evaluation " + call.arguments[0] + ".", "Use: sensedrift eval wsd DATA.xml KEY"};
    }
    const auto test_set = inventory::read_test_set(call.arguments[1], call.arguments[2]);
    pipeline::Study study{config::Settings{call.values}, world.placement()};
    const auto table = study.sense_table(eval::lemmas_in(test_set));
    eval::print(std::cout, eval::score_wsd(test_set, table, study.embedder(), study.inventory(), study.lemmatizer()));
  });
}

}  // namespace

Job eval_job() {
  return {"eval",
          {"wsd", "DATA.xml", "KEY"},
          "Score the tagger on text that people tagged with senses",
          "sensedrift eval wsd senseval2.data.xml senseval2.gold.key.txt",
          tagger_options(),
          {},
          evaluate};
}

}  // namespace sensedrift::jobs
