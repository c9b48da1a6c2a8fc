#include "sensedrift/pipeline/identify.hpp"

#include <cmath>
#include <iostream>

#include <fmt/format.h>

#include "job.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/io/table_writer.hpp"

namespace sensedrift::jobs {
namespace {

void identify(const Call& call, ranks::World& world) {
  world.on_first([&] {
    pipeline::Study study{config::Settings{call.values}, world.placement()};
    const auto& word = call.arguments[0];
    const auto found = pipeline::identify(study, word, call.arguments[1]);
    if (found.pos == Pos::function) note(fmt::format("Here \"{}\" is a function word, which has no sense.", word));
    if (found.pos == Pos::name) note(fmt::format("Here \"{}\" is a name, or part of one, and has no sense.", word));
    if (is_content(found.pos) && found.senses.empty()) {
      note(fmt::format("No sense of this {} has an example.", name_of(found.pos)));
    }
    for (const auto& [sense, score] : found.senses) {
      io::write_row(std::cout, {sense.key, std::round(score * 1000.0) / 1000, name_of(sense.pos), sense.gloss});
    }
  });
}

}  // namespace

Job identify_job() {
  return {"identify",
          {"WORD", "\"SENTENCE\""},
          "Print the senses that a word may have in a sentence, best first",
          "sensedrift identify plant \"The plant employs two thousand workers.\"",
          tagger_options(),
          {},
          identify};
}

}  // namespace sensedrift::jobs
