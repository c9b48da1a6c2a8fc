#include <iostream>

#include <fmt/format.h>

#include "job.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/query/print.hpp"

namespace sensedrift::jobs {
namespace {

int number(const Call& call, const std::string& option) {
  std::string_view text = call.own.at(option);
  if (text.ends_with("0s")) text.remove_suffix(1);  // a decade
  const auto value = parse_number<int>(text).value_or(-1);
  if (value < 0) {
    throw InputError{fmt::format("--{} cannot be \"{}\".", option, call.own.at(option)), "Give a whole number."};
  }
  return value;
}

void uses(const Call& call, ranks::World& world) {
  world.on_first([&] {
    query::UseFilter filter{call.own.at("sense"), {}, static_cast<std::size_t>(number(call, "limit"))};
    if (!call.own.at("epoch").empty()) filter.year = number(call, "epoch");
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
          {{"sense", "KEY", "", "only this sense"},
           {"epoch", "YEAR", "", "only the epoch that has this year"},
           {"limit", "N", "20", "this many, spread over time; 0 for all"}},
          uses};
}

}  // namespace sensedrift::jobs
