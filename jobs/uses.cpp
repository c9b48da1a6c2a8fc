#include <iostream>

#include <unistd.h>

#include "job.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/query/print.hpp"

namespace sensedrift::jobs {
namespace {

void uses(const Call& call, ranks::World& world) {
  world.on_first([&] {
    const query::UseFilter filter{call.own.at("sense"), call.own.at("epoch"), call.number("limit")};
    query::RunView run{store::RunFolder{call.arguments[0]}};
    auto words = split(call.arguments[1], ",");
    for (auto& word : words) word = trim(word);
    if (words.empty()) throw InputError{"no word is named.", "Name one, or several with commas between them."};
    if (const auto& folder = call.own.at("dwug"); !folder.empty()) {
      return query::export_uses(absolute_path(folder), run, words, filter);
    }
    const auto as = call.choice("as", "auto|text|tsv|json");
    const bool is_text = as == "text" || (as == "auto" && isatty(STDOUT_FILENO) == 1);
    using enum query::Concordance;
    query::print_uses(std::cout, run, words, filter, is_text ? text : as == "json" ? json : tsv);
  });
}

}  // namespace

Job uses_job() {
  return {
      "uses",
      {"DIR", "WORD"},
      "Print a word's sentences with their senses and sources",
      "sensedrift uses runs/demo plant --epoch 1940\n  sensedrift uses runs/demo plant,economy --limit 50 > sample.tsv",
      {},
      {{"sense", "KEY", "", "only this sense, or: other, name, function, expression"},
       {"epoch", "EPOCH", "", "only the epoch of this name, or that has this date"},
       {"limit", "N", "20", "this many, spread over time; 0 for all"},
       {"as", "auto|text|tsv|json", "auto", "auto is text on a terminal, and else tsv"},
       {"dwug", "FOLDER", "", "write them there in the layout of DWUG"}},
      uses};
}

}  // namespace sensedrift::jobs
