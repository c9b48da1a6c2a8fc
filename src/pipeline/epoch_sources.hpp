#pragma once

#include <functional>
#include <vector>

#include "sensedrift/pipeline/stages.hpp"
#include "sensedrift/ranks/crew.hpp"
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

/// The sentences of the corpus, which it scans if need be.
EpochSource sentence_source(Study& study, ranks::Crew& crew);

/// Google Books n-grams, each as often as it was counted.
EpochSource ngram_source(Study& study, ranks::Crew& crew);

/// Stores the files of --spaces as spaces. Only the first rank gets the list.
SpaceList import_spaces(Study& study, ranks::Crew& crew);

}  // namespace sensedrift::pipeline
