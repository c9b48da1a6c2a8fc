#pragma once

#include <random>

#include <fmt/format.h>

#include "support/support.hpp"
#include "support/tiny_model.hpp"

namespace sensedrift::testing {

/// A folder with the tiny model, and a corpus c/ of seeded sentences over six decades.
class TinyStudy : public ::testing::Test {
 protected:
  TinyStudy() {
    write_tiny_model(scratch / "model");
    scratch.write("a.toml", "corpus = 'c'\nmodel = 'model'\nwords = ['bank', 'plant']\ndimensions = 8\n");
  }

  void write_corpus(int documents, int sentences, const char* last_word = "x") const {
    const std::array<const char*, 10> words{"the", "of", "and", "to", "in", "that", "bank", "plants", "saw", last_word};
    for (int document = 0; document < documents; ++document) {
      std::mt19937 random{static_cast<unsigned>(document)};
      std::string text;
      for (int sentence = 0; sentence < sentences; ++sentence) {
        text += "The";
        for (auto length = 3 + random() % 30; length > 0; --length) {
          text += fmt::format(" {}", words.at(random() % words.size()));
        }
        text += "! ";
      }
      scratch.write(fmt::format("c/{}_{}.txt", 1850 + document * 7 % 60, document), text);
    }
  }

  [[nodiscard]] Outcome attempt(const std::string& command) const { return shell(scratch.path(), command); }

  /// Returns its standard error.
  std::string run(const std::string& command) const {  // NOLINT(modernize-use-nodiscard)
    return succeed(scratch.path(), "{ " + command + "\n} 2>&1 >/dev/null | tee /dev/fd/2");
  }

  /// The message of a command that has to end with status 2.
  [[nodiscard]] std::string refusal(const std::string& command) const {
    const auto outcome = attempt(command);
    EXPECT_EQ(outcome.status, 2) << command << "\n" << outcome.err;
    return outcome.err;
  }

  [[nodiscard]] std::map<std::string, std::string> tables(const std::string& run) const {
    return tables_of(scratch / run);
  }
  /// The proposals name their documents, and need the text.
  [[nodiscard]] std::map<std::string, std::string> tables_but_proposals(const std::string& run) const {
    auto all = tables(run);
    all.erase("new-senses.tsv");
    return all;
  }

  [[nodiscard]] std::vector<fs::path> blocks(const std::string& run) const {
    return files_under(scratch / run / "blocks", ".h5");
  }

  Scratch scratch;
};

}  // namespace sensedrift::testing
