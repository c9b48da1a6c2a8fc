#include <iostream>

#include "job.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/corpus/reader.hpp"
#include "sensedrift/io/table_writer.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift::jobs {
namespace {

void read(const Call& call, ranks::World& world) {
  world.on_first([&] {
    auto values = call.values;
    values.set("corpus", call.arguments.front(), {});
    pipeline::Study study{config::Settings{values}, world.placement()};
    bool started = false;
    const auto print = [&](const Document& document, const text::SentenceView& sentence) {
      if (!std::exchange(started, true)) io::write_row(std::cout, {"year", "document", "sentence"});
      io::write_row(std::cout, {document.year, document.name, sentence.text});
    };
    const auto files = pipeline::corpus_files(study.settings());
    corpus::read_corpus(files, study.settings(), study.lemmatizer(), {print, {}});
  });
}

}  // namespace

Job read_job() {
  return {"read",
          {"PATH"},
          "Print a corpus as it is understood: year, document, sentence",
          "sensedrift read letters/ | less",
          {"format", "encoding", "year-from", "language", "inventory"},
          {},
          read};
}

}  // namespace sensedrift::jobs
