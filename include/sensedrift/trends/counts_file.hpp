#pragma once

#include <vector>

#include "sensedrift/config/settings.hpp"
#include "sensedrift/trends/epochs.hpp"
#include "sensedrift/trends/tally.hpp"

namespace sensedrift::trends {

/// A table of counts, as if it came from a corpus.
struct Counts {
  Catalog catalog;  ///< If the table names no documents, one without a name stands for each genre in each epoch.
  Timeline timeline;
  Tags tags;
  std::vector<std::vector<Count>> by_word;
};

/// `settings.counts`: a table with the columns word, sense, pos, epoch and count, and perhaps document and genre. Its
/// own epochs stand unless the settings ask for others.
Counts read_counts(const config::Settings& settings);

}  // namespace sensedrift::trends
