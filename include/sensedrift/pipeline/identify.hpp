#pragma once

#include <string>
#include <vector>

#include "sensedrift/pipeline/study.hpp"

namespace sensedrift::pipeline {

struct ScoredSense {
  Sense sense;
  float score = 0;  ///< The cosine, with the prior.
};

struct Identified {
  Pos pos = Pos::unknown;
  std::vector<ScoredSense> senses;  ///< Best first.
};

/// Judges the first use of `word`, in any inflection, just as `tag` would.
Identified identify(Study& study, const std::string& word, const std::string& sentence);

}  // namespace sensedrift::pipeline
