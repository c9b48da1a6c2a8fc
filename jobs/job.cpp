#include "job.hpp"

#include <iostream>

#include <fmt/ostream.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/machine.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/vitals.hpp"
#include "sensedrift/config/files.hpp"
#include "sensedrift/pipeline/attempt.hpp"
#include "sensedrift/pipeline/stages.hpp"
#include "sensedrift/query/neighbours.hpp"
#include "sensedrift/query/print.hpp"
#include "sensedrift/report/site.hpp"

namespace sensedrift::jobs {
namespace fs = std::filesystem;
namespace {

fs::path shortest_path(const pipeline::Study& study) {
  const auto folder = fs::proximate(study.folder().root());
  return folder.string().starts_with("..") ? study.folder().root() : folder;
}

void update_report(pipeline::Study& study, Report asked) {
  const auto folder = study.folder();
  study.remember_settings();  // a stage that was up to date has not, and a forgotten no-text would leak sentences
  if (study.settings().values["report"] == "none") return report::remove_report(folder);
  if (asked == Report::renewed_if_there && !fs::exists(report::first_page(folder))) return;
  const auto own = vitals();
  try {
    report::write_report({folder, study.settings(), study.model_name(), study.known_hashes(),
                          own.pieces == 0 ? "" : own.device + " on " + processor_name(), study.threads(),
                          asked == Report::anew});
  } catch (const InputError& error) {
    if (asked != Report::renewed_if_there) throw;
    return note(fmt::format("The report is withdrawn: {}", error.what()));
  }
  fmt::print(std::cout, "\nReport:      {}\n", report::first_page(store::RunFolder{shortest_path(study)}).string());
}

}  // namespace

std::size_t Call::number(const std::string& option, std::size_t least) const {
  const auto value = parse_number<std::uint32_t>(own.at(option));
  if (value && *value >= least) return *value;
  throw InputError{fmt::format("--{} cannot be \"{}\".", option, own.at(option)),
                   fmt::format("Give a whole number from {} on.", least)};
}

std::string Call::choice(const std::string& option, std::string_view choices) const {
  return config::checked({option, choices, "", config::Kind::choice}, own.at(option), {});
}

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

void work_on(config::Settings settings, const Call& call, ranks::World& world,
             const std::function<void(pipeline::Study&)>& work, Report report) {
  pipeline::Study study{std::move(settings), world.placement()};
  pipeline::attempt(study, world, call.command, [&] {
    work(study);
    if (report != Report::untouched) world.on_first([&] { update_report(study, report); });
  });
}

void find_drift(pipeline::Study& study, ranks::World& world, bool are_needed) {
  const auto& settings = study.settings();
  const bool has_spaces = (settings.has_spaces() || are_needed) && pipeline::embed(study, world);
  if (!has_spaces && are_needed) throw pipeline::too_little_text(settings);
  if (!world.is_first()) return;
  if (!has_spaces) {
    if (settings.has_spaces()) note("No epoch has enough text for a word2vec space.");
    return pipeline::drop_alignment(study);
  }
  pipeline::align(study);
  if (!are_needed) std::cout << '\n';
  query::print_alignment(std::cout, study.folder());
  const auto folder = shortest_path(study);
  fmt::print(std::cout, "\nAll drift:   {}\nNeighbours:  sensedrift neighbours {} WORD\n",
             (folder / "tables/drift.tsv").string(), folder.string());
}

void print_outcome(const pipeline::Study& study) {
  query::RunView run{study.folder()};
  query::print_findings(std::cout, run, 10);
  const auto folder = shortest_path(study);
  fmt::print(std::cout, "\nAll changes: {}\nOne word:    sensedrift show {} WORD\n",
             (folder / "tables/changes.tsv").string(), folder.string());
  if (run.has_text()) fmt::print(std::cout, "Its uses:    sensedrift uses {} WORD\n", folder.string());
}

}  // namespace sensedrift::jobs
