#include "sensedrift/pipeline/status.hpp"

#include <iostream>

#include "job.hpp"

namespace sensedrift::jobs {
namespace {

void status(const Call& call, ranks::World& world) {
  world.on_first([&] { pipeline::print_status(std::cout, store::RunFolder{call.arguments[0]}); });
}

}  // namespace

Job status_job() {
  return {"status",
          {"DIR"},
          "Print how far a run is, how fast its ranks are, and why it failed",
          "sensedrift status runs/coha",
          {},
          {},
          status};
}

}  // namespace sensedrift::jobs
