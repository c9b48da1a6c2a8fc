#pragma once

#include <cstdint>
#include <span>

#include "sensedrift/maths/kmeans.hpp"

namespace sensedrift::induction {

/// How alike two clusters must be to be one. The defaults make the senses that are counted.
struct Grain {
  float least_likeness = 0.443F;
  /// The mean cosine between two clusters is divided by this power of the mean cosines within them, because a word
  /// whose uses are all unlike each other has no more senses for that.
  float power = 0.25F;
};

/// A lexicographer would sooner pass over a proposal than miss one.
constexpr Grain grain_of_proposals{0.506F};
/// A word-in-context model was trained so that this cosine divides the same sense from another.
constexpr Grain grain_of_marked_uses{0.5F, 0};

/// What is known of a use besides its vector. Both are any numbers that tell one from another.
struct Circumstances {
  std::uint64_t form = 0;
  std::uint64_t source = 0;  ///< Its author, or else its document.
};

/// The senses among one word's uses, the most used first. There is at least one. `points` has a unit vector for each
/// use, in a random order.
maths::Clustering find_clusters(maths::Points points, std::span<const Circumstances> uses, Grain grain = {});

}  // namespace sensedrift::induction
