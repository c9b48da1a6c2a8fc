#include <fmt/format.h>

#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/pipeline/stages.hpp"
#include "sensedrift/store/records.hpp"

namespace sensedrift::pipeline {

void make_senses(Study& study) {
  const auto folder = study.folder();
  const auto plan = store::read<Plan>(folder.plan());
  const auto old = store::read_if_sound<SenseTable>(folder.senses());
  if (old && old->made_from == study.tagger_hash() && old->plan == plan.made_from) return;

  const Stopwatch clock;
  std::set<std::string> lemmas;
  for (const auto& reading : plan.readings) lemmas.insert(reading.lemma);
  auto table = study.sense_table(lemmas);
  table.plan = plan.made_from;
  store::write(folder.senses(), table);
  note(fmt::format("Senses: {} of {}, in {}", count_of(table.all.senses.size(), "vector"),
                   count_of(lemmas.size(), "lemma"), format_duration(clock.seconds())));
}

}  // namespace sensedrift::pipeline
