#include "job.hpp"

#include <iostream>

#include <fmt/ostream.h>

#include "sensedrift/config/files.hpp"
#include "sensedrift/query/print.hpp"

namespace sensedrift::jobs {
namespace fs = std::filesystem;

std::vector<std::string_view> stage_options() {
  std::vector<std::string_view> names;
  for (const auto& option : config::options()) {
    if (option.name != "counts") names.push_back(option.name);
  }
  return names;
}

std::vector<std::string_view> tagger_options() {
  return {"model",  "inventory", "language",  "spellings", "lemmas",
          "method", "layers",    "precision", "device",    "threads"};
}

config::Values remembered(const config::Values& given) {
  const auto file = store::RunFolder{given["out"]}.settings();
  return given.has("out") && fs::exists(file) ? config::read_values(file) : config::Values{};
}

config::Settings started_or_continued(const Call& call, ranks::World& world) {
  return call.values.has("corpus") ? config::Settings{call.values} : continued(call, world);
}

config::Settings continued(const Call& call, ranks::World& world) {
  config::Values values;
  world.on_each([&] { values = remembered(call.values); });
  values.override_with(call.values);
  return config::Settings{values};
}

void print_outcome(const pipeline::Study& study) {
  query::RunView run{study.folder()};
  query::print_findings(std::cout, run, 10);
  auto folder = fs::proximate(study.folder().root());
  if (folder.string().starts_with("..")) folder = study.folder().root();
  fmt::print(std::cout, "\nAll changes: {}\nOne word:    sensedrift show {} WORD\n",
             (folder / "tables/changes.tsv").string(), folder.string());
  if (run.has_text()) fmt::print(std::cout, "Its uses:    sensedrift uses {} WORD\n", folder.string());
}

}  // namespace sensedrift::jobs
