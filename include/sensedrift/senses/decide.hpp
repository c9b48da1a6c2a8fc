#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sensedrift/records/block.hpp"
#include "sensedrift/records/sense.hpp"
#include "sensedrift/records/tags.hpp"

/// The last word on each use's sense. A misreading that repeats would be a false finding, so uses that are alike are
/// judged together: where a word's contexts are unlike any example's, their weak hints add up.
namespace sensedrift::senses {

struct Decision {
  std::uint16_t sense = no_sense;  ///< Among the lemma's. None for a use that fits none.
  float similarity = 0;
  float confidence = 0;  ///< That its group is the right one, from 0 to 1.
  /// As in `TaggedUse`, each sense standing for its group. Empty under the paper's rule.
  std::array<std::uint16_t, likely_senses> likely{no_sense, no_sense, no_sense, no_sense};
  std::array<std::uint8_t, likely_senses> gaps{};
};

/// One lemma in a corpus.
struct Case {
  std::span<const Use> uses;
  std::span<const std::int32_t> years;  ///< Of each use.
  std::span<const Sense> senses;
  std::span<const std::uint32_t> groups;  ///< Of each sense.
  bool is_robust = true;                  ///< Otherwise each use gets the sense of its highest cosine.
  bool is_induced = false;  ///< The senses are made of these very uses, so they need no prior and no neighbours.
};

/// A decision for each use. It does not depend on their order, nor on the threads.
std::vector<Decision> decide(const Case& word, int threads = 1);

}  // namespace sensedrift::senses
