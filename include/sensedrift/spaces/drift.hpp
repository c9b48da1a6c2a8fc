#pragma once

#include <string>
#include <vector>

#include "sensedrift/spaces/vectors.hpp"

namespace sensedrift::spaces {

/// Words in the common frame: those of one epoch, or of several together.
struct Side {
  EpochRange range{};
  bool is_too_small = false;
  bool has_counts = false;
  std::vector<std::string> words;
  std::vector<double> uses;  ///< Without counts, what Zipf's law makes of the order.
  std::vector<float> noise;  ///< Where it was not measured, shorter vectors are taken to have more.
  Vectors vectors;
};

/// `mapped` has the space's vectors in the frame.
Side side_of(const Space& space, std::uint32_t row, Vectors mapped, bool is_too_small);

/// Takes in a later epoch. A word's vector is its mean direction, by its uses.
void extend(Side& side, const Side& later);

/// For each word that both have, in the order of `from`.
std::vector<Drift> compare(const Side& from, const Side& to, double false_discovery_rate);

}  // namespace sensedrift::spaces
