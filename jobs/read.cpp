#include <iostream>
#include <utility>

#include "job.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/corpus/dates.hpp"
#include "sensedrift/corpus/reader.hpp"
#include "sensedrift/io/table_writer.hpp"
#include "sensedrift/pipeline/stages.hpp"
#include "sensedrift/text/segmenter.hpp"

namespace sensedrift::jobs {
namespace {

void print_corpus(pipeline::Study& study) {
  const auto& settings = study.settings();
  const auto& files = study.corpus_files();
  auto survey = corpus::survey(files, settings);
  corpus::Dater dater{settings, study.language().code, std::move(survey.metadata)};
  text::Segmenter segmenter{study.lemmatizer()};
  std::optional<Document> current;
  bool started = false;
  const auto begin = [&](Document document) {
    current = dater.settle(document) ? std::optional{std::move(document)} : std::nullopt;
  };
  const auto print = [&](const Section& section) {
    if (!current) return;
    if (!std::exchange(started, true)) io::write_row(std::cout, {"year", "document", "sentence"});
    const io::Cell year = current->date.year();
    const io::Cell name = current->name();
    segmenter.segment(section, [&](const auto& sentence) { io::write_row(std::cout, {year, name, sentence.text}); });
  };
  auto skipped = corpus::Reader{settings, survey.surroundings, study.lemmatizer()}.read(files, {begin, print});
  skipped.add(dater.undated);
  const auto left_out = skipped.summary();
  if (!started) corpus::refuse_empty(settings, left_out);
  if (!left_out.empty()) note("Left out " + left_out);
  dater.note_unused_rows();
}

void read(const Call& call, ranks::World& world) {
  world.on_first([&] {
    auto values = call.values;
    values.set("corpus", call.arguments.front(), {});
    pipeline::Study study{config::Settings{values}, world.placement()};
    print_corpus(study);
  });
}

}  // namespace

Job read_job() {
  return {"read",
          {"PATH"},
          "Print a corpus as it is understood: year, document, sentence",
          "sensedrift read letters/ | less",
          {"format", "encoding", "metadata", "text-column", "date-column", "id-column", "token-columns", "year-from",
           "date-order", "undated", "language", "spellings", "lemmas", "inventory"},
          {},
          read};
}

}  // namespace sensedrift::jobs
