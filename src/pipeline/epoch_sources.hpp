#pragma once

#include <functional>
#include <vector>

#include "sensedrift/pipeline/fit.hpp"
#include "sensedrift/pipeline/stages.hpp"
#include "sensedrift/ranks/crew.hpp"
#include "sensedrift/records/results.hpp"
#include "sensedrift/records/space.hpp"
#include "sensedrift/spaces/epoch_text.hpp"

/// Where spaces come from. All ranks make these calls.
namespace sensedrift::pipeline {

/// All ranks have it.
struct EpochSource {
  std::vector<SpaceEntry> epochs;  ///< Those with text. Each `id` is a hash of that.
  std::uint64_t text = 0;          ///< As in `SpaceList`.
  /// All ranks call it, with the epochs that any of them will `read`.
  std::function<void(const std::vector<std::size_t>& wanted)> prepare;
  std::function<void(std::size_t epoch, spaces::TextWriter&, int threads)> read;
};

spaces::EpochText text_of(const Study& study, const EpochSource& source, std::size_t epoch, int threads);

/// The senses that take the place of their words under --units senses.
class SenseUnits {
 public:
  struct Replacement {
    std::uint32_t shard = 0;
    std::uint32_t word = 0;
    std::uint32_t sense = 0;  ///< In `Results::senses`.
    std::uint32_t words = 1;
  };

  /// Without results for this catalog, which only the first rank needs, it is an InputError.
  SenseUnits(const Study& study, ranks::Crew& crew, const Catalog& catalog);

  [[nodiscard]] std::uint64_t hash() const { return results_.tags; }
  [[nodiscard]] const std::string& key_of(const Replacement& own) const { return results_.senses[own.sense].key; }
  /// Sorts the tags by epoch, on disk.
  void deal(const std::vector<std::vector<std::uint32_t>>& epochs_of_shard, std::size_t epochs);
  /// After that, on any thread: by shard and word, an expression before the words in it.
  [[nodiscard]] std::vector<Replacement> collect(std::size_t epoch) const;

 private:
  ranks::Crew& crew_;
  std::filesystem::path file_;
  Results results_;
  std::vector<std::size_t> starts_;
  ranks::Dealt dealt_;
};

/// The sentences of the corpus, which it scans if need be.
EpochSource sentence_source(Study& study, ranks::Crew& crew);

/// Google Books n-grams, each as often as it was counted.
EpochSource ngram_source(Study& study, ranks::Crew& crew);

/// Stores the files of --spaces as spaces. Only the first rank gets the list.
SpaceList import_spaces(Study& study, ranks::Crew& crew);

}  // namespace sensedrift::pipeline
