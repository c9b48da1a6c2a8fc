#include <iostream>

#include "job.hpp"
#include "sensedrift/query/print.hpp"

namespace sensedrift::jobs {
namespace {

void show(const Call& call, ranks::World& world) {
  world.on_first([&] {
    query::RunView run{store::RunFolder{call.arguments[0]}};
    query::print_history(std::cout, run, call.arguments[1]);
  });
}

}  // namespace

Job show_job() {
  return {"show",
          {"DIR", "WORD"},
          "Print a word's senses, their shares by epoch, and its changes",
          "sensedrift show runs/demo plant",
          {},
          {},
          show};
}

}  // namespace sensedrift::jobs
