#pragma once

#include <span>
#include <string>
#include <vector>

#include "sensedrift/spaces/epoch_text.hpp"

namespace sensedrift::induction {

/// A word whose senses are each some of its neighbours in the thesauri.
struct NeighbourSenses {
  std::string word;
  std::vector<std::vector<std::string>> senses;  ///< At least one.
};

struct NeighbourCount {
  std::uint32_t word = 0;
  std::uint32_t document = 0;  ///< Among the epoch's.
  std::uint32_t sense = 0;
  std::uint32_t rival = 0;  ///< A sense that fits nearly as well, or else `sense` again.
  std::uint32_t uses = 0;
};

/// Gives each use the sense whose neighbours most often stand in its contexts, in this epoch. A use of a word with
/// several senses counts for none if no neighbour does. Without documents all are of the first.
std::vector<NeighbourCount> count_senses(const spaces::EpochText& text, std::span<const NeighbourSenses> words,
                                         bool has_documents);

}  // namespace sensedrift::induction
