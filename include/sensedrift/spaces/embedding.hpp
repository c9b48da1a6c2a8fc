#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sensedrift/spaces/word2vec.hpp"

namespace sensedrift::spaces {

/// How an epoch's text becomes its space.
struct Recipe {
  Training training;
  int width = 300;
  int seeds = 1;
  bool measures_noise = true;
  bool is_continued = false;          ///< Each epoch starts from the one before.
  std::vector<std::string> contexts;  ///< If there are any, vectors are plain counts of these.
  bool on_thesaurus = false;          ///< It trains on the pairs of the text's thesaurus, and not on its sentences.

  /// Whether its spaces can be compared without a map.
  [[nodiscard]] bool shares_frame() const { return is_continued || !contexts.empty(); }

  /// How often each word of the text is read.
  [[nodiscard]] int readings() const {
    return contexts.empty() && !on_thesaurus ? training.passes * seeds * (measures_noise ? 2 : 1) : 0;
  }

  [[nodiscard]] int most_threads() const { return spaces::most_threads(width) * (measures_noise ? 2 : 1); }
  [[nodiscard]] std::uint64_t hash() const;
};

/// It has no words if the text has too few.
Space make_space(const EpochText& text, const Recipe& recipe, const Space* previous, int threads,
                 const Observers& observers = {});

}  // namespace sensedrift::spaces
