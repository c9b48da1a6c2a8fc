#include <fmt/format.h>

#include "job.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/config/language_file.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift::jobs {
namespace {

/// Tables must never seem to come from settings that the tags did not have.
void refuse_other_tags(const config::Values& given) {
  auto stored = remembered(given);
  if (!stored.has("corpus")) return;
  if (given.has("model") && !stored.has("model")) {
    stored.set("model", config::read_language(config::Settings{stored}).model, {});
  }
  for (const auto& option : config::options()) {
    if (option.scope != config::Scope::tagging || !given.has(option.name) ||
        given[option.name] == stored[option.name]) {
      continue;
    }
    throw InputError{
        fmt::format("{} was tagged with another --{}, and reduce does not tag.", given["out"], option.name),
        "Use sensedrift run with the same options; it does only what they change."};
  }
}

void reduce(const Call& call, ranks::World& world) {
  const bool from_counts = call.values.has("counts");
  if (!from_counts) world.on_first([&] { refuse_other_tags(call.values); });
  work_on(
      from_counts ? config::Settings{call.values} : continued(call, world), call, world,
      [&](pipeline::Study& study) {
        if (from_counts) {
          world.on_first([&] { pipeline::reduce_counts(study); });
        } else if (study.settings().induce == config::Induce::thesaurus) {
          pipeline::induce_by_thesaurus(study, world);
        } else {
          pipeline::reduce(study, world);
        }
        world.on_first([&] { print_outcome(study); });
      },
      Report::renewed_if_there);
}

}  // namespace

Job reduce_job() {
  auto options = stage_options();
  options.emplace_back("counts");
  return {"reduce",
          {},
          "Merge the tags, fit trends, find changes and write the tables",
          "sensedrift reduce --out runs/letters --epoch-years 25\n  sensedrift reduce --counts counts.tsv --out "
          "runs/counts",
          options,
          {},
          reduce};
}

}  // namespace sensedrift::jobs
