#include <iostream>

#include "job.hpp"

namespace sensedrift::jobs {
namespace {

void fetch(const Call& call, ranks::World& world) {
  world.on_first([&] {
    pipeline::Study study{config::Settings{call.values}, world.placement()};
    std::cout << study.model().string() << '\n';
    if (!study.settings().sample_model.empty()) std::cout << study.sample_model().string() << '\n';
  });
}

}  // namespace

Job fetch_job() {
  return {"fetch",
          {},
          "Download the model, so that runs need no network, and print its folder",
          "sensedrift fetch --model bert-base-cased",
          {"model", "sample-model", "language"},
          {},
          fetch};
}

}  // namespace sensedrift::jobs
