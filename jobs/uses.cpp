#include <iostream>

#include "job.hpp"
#include "sensedrift/query/print.hpp"

namespace sensedrift::jobs {
namespace {

void uses(const Call& call, ranks::World& world) {
  world.on_first([&] {
    const query::UseFilter filter{call.own.at("sense"), call.own.at("epoch"), call.number("limit")};
    query::RunView run{store::RunFolder{call.arguments[0]}};
    query::print_uses(std::cout, run, call.arguments[1], filter);
  });
}

}  // namespace

Job uses_job() {
  return {"uses",
          {"DIR", "WORD"},
          "Print a word's sentences with their senses and sources",
          "sensedrift uses runs/demo plant --epoch 1940",
          {},
          {{"sense", "KEY", "", "only this sense, or: other, name, function, expression"},
           {"epoch", "EPOCH", "", "only the epoch of this name, or that has this date"},
           {"limit", "N", "20", "this many, spread over time; 0 for all"}},
          uses};
}

}  // namespace sensedrift::jobs
