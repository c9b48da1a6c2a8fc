#include "sensedrift/query/neighbours.hpp"

#include <iostream>

#include "job.hpp"

namespace sensedrift::jobs {
namespace {

void neighbours(const Call& call, ranks::World& world) {
  world.on_first([&] {
    const auto threads = static_cast<int>(world.placement().cores.size());
    const auto among = call.own.at("among").empty() ? std::nullopt : std::optional{call.number("among", 1)};
    const query::NeighbourQuestion question{call.arguments[1],   call.number("count", 1), among,
                                            call.own.at("from"), call.own.at("to"),       call.own.at("axis")};
    const auto print = call.choice("as", "text|tsv") == "tsv" ? query::print_neighbour_table : query::print_neighbours;
    const query::SpaceView view{store::RunFolder{call.arguments[0]}, threads};
    print(std::cout, view.alignment(), query::find_neighbours(view, question, threads));
  });
}

}  // namespace

Job neighbours_job() {
  return {
      "neighbours",
      {"DIR", "WORD"},
      "Print a word's nearest words in each epoch, what came and went, and what stood in its place",
      "sensedrift neighbours runs/letters awful --axis bad,evil:good,kind",
      {},
      {{"count", "N", "10", "so many for each epoch"},
       {"from", "EPOCH", "", "what came and went is since this epoch (default: its first large one)"},
       {"to", "EPOCH", "", "and until this one, whose place is looked up in the others (default: its last large one)"},
       {"axis", "A,B:C,D", "", "also follow it along the line from the first words to the second"},
       {"among", "N", "", "search so many of the most used words (default: those with 10 uses, at most 10,000)"},
       {"as", "text|tsv", "text", "tsv is a table with the cosines"}},
      neighbours};
}

}  // namespace sensedrift::jobs
