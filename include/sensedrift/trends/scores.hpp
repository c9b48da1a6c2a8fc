#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "sensedrift/trends/distances.hpp"
#include "sensedrift/trends/history.hpp"

namespace sensedrift::trends {

/// The epochs that the scores compare, where the user names them.
struct Periods {
  std::optional<EpochRange> reference;
  std::optional<EpochRange> focus;
};

/// For the reference and then the focus, what a use of each genre weighs so that both have the same mix. Empty if the
/// word cannot be scored.
using GenreWeights = std::array<std::vector<double>, 2>;

/// Sets the word's periods, and the scores that come from its shares.
GenreWeights add_scores(WordSummary& word, const History& history, const Periods& periods);

/// Then gives each word its distances, and its recommended score.
void add_distances(Results& results, std::span<const Distances> distances);

}  // namespace sensedrift::trends
