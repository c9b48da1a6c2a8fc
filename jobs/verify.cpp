#include "sensedrift/pipeline/verify.hpp"

#include <iostream>

#include "job.hpp"

namespace sensedrift::jobs {
namespace {

void verify(const Call& call, ranks::World& world) {
  world.on_first([&] {
    const auto shards = call.number("retag");
    auto values = pipeline::remembered_settings(store::RunFolder{call.arguments[0]}).values;
    values.override_with(call.values);
    pipeline::Study study{config::Settings{values}, world.placement()};
    pipeline::verify_files(std::cout, study);
    if (shards > 0) pipeline::verify_tags(std::cout, study, shards);
  });
}

}  // namespace

Job verify_job() {
  return {"verify",
          {"DIR"},
          "Check every file of a run, and tag a sample again",
          "sensedrift verify runs/coha --retag 5",
          {"model", "inventory", "language", "spellings", "lemmas", "device", "threads"},
          {{"retag", "N", "0", "tag so many shards again, and compare; the other options are for this"}},
          verify};
}

}  // namespace sensedrift::jobs
