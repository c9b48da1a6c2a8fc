#include "sensedrift/query/export.hpp"

#include <iostream>

#include "job.hpp"

namespace sensedrift::jobs {
namespace {

void export_spaces(const Call& call, ranks::World& world) {
  world.on_first([&] {
    const store::RunFolder folder{call.arguments[0]};
    const auto notation =
        call.choice("as", "text|binary") == "text" ? spaces::Notation::text : spaces::Notation::binary;
    const auto frame = call.choice("frame", "auto|aligned|own");
    const bool is_aligned = frame == "aligned" || (frame == "auto" && std::filesystem::exists(folder.alignment()));
    for (const auto& file : query::export_spaces(folder, call.arguments[1], notation, is_aligned,
                                                 static_cast<int>(world.placement().cores.size()))) {
      std::cout << file.string() << '\n';
    }
  });
}

}  // namespace

Job export_job() {
  return {"export",
          {"DIR", "FOLDER"},
          "Write each epoch's space as a word2vec file, which gensim loads",
          "sensedrift export runs/letters vectors/ --as binary",
          {},
          {{"as", "text|binary", "text", "the notation"},
           {"frame", "auto|aligned|own", "auto", "own is as they were trained; auto is aligned once they are"}},
          export_spaces};
}

}  // namespace sensedrift::jobs
