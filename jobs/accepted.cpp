#include <iostream>

#include "job.hpp"
#include "sensedrift/induction/new_senses.hpp"

namespace sensedrift::jobs {
namespace {

void accepted(const Call& call, ranks::World& world) {
  world.on_first([&] {
    const std::filesystem::path given{call.arguments[0]};
    induction::print_accepted(std::cout, is_directory(given) ? store::RunFolder{given}.new_senses() : given);
  });
}

}  // namespace

Job accepted_job() {
  return {"accepted",
          {"DIR|FILE"},
          "Print the new senses that you accepted, as an inventory table",
          "sensedrift accepted runs/demo > my-senses.tsv",
          {},
          {},
          accepted};
}

}  // namespace sensedrift::jobs
