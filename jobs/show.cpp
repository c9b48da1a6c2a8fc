#include <iostream>

#include "job.hpp"
#include "sensedrift/query/print.hpp"

namespace sensedrift::jobs {
namespace {

void show(const Call& call, ranks::World& world) {
  world.on_first([&] {
    query::RunView run{store::RunFolder{call.arguments[0]}};
    const auto as = call.choice("as", "text|tsv|json");
    const query::WordHistory history{run.results(), run.find_word(call.arguments[1])};
    if (as == "text") query::print_history(std::cout, run, history);
    if (as == "tsv") history.write_table(std::cout);
    if (as == "json") history.write_json(std::cout);
  });
}

}  // namespace

Job show_job() {
  return {"show",
          {"DIR", "WORD"},
          "Print a word's senses, their shares by epoch, and its changes",
          "sensedrift show runs/demo plant",
          {},
          {{"as", "text|tsv|json", "text", "tsv has the shares, and json the findings too"}},
          show};
}

}  // namespace sensedrift::jobs
