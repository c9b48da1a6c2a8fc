#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sensedrift/records/results.hpp"

namespace sensedrift::trends {

/// The uses of a sense in a document. Senses are counted within their word, as in `TaggedUse`.
struct Count {
  std::uint32_t document = 0;
  std::uint32_t sense = 0;
  double uses = 0;
  double seen = 0;       ///< Those that were tagged, where `uses` is estimated from a sample.
  float similarity = 0;  ///< These two are sums over those.
  float confidence = 0;
};

/// Those of a sense's uses in a document that fit a rival nearly as well.
struct Doubt {
  Count count;
  std::uint32_t rival = 0;
};

/// What is known of one word in the documents that count. It points into the uses that it was made from.
struct Tally {
  std::vector<Count> counts;           ///< By document.
  std::vector<const TaggedUse*> uses;  ///< Those that the counts have, in the same order. None for another tagger's.
  std::vector<std::span<const float>> vectors;  ///< For each sense a unit vector, or nothing.
  std::vector<KindCount> kinds;
  std::vector<Doubt> doubts;  ///< Only for induced senses: an inventory has many that no use tells apart.
};

/// Of the uses that count for `results`.
Tally tally_uses(std::span<const TaggedUse> uses, const Results& results);

std::vector<Doubt> doubts_of(std::span<const TaggedUse* const> uses);

}  // namespace sensedrift::trends
