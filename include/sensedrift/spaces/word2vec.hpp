#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "sensedrift/base/shelf.hpp"
#include "sensedrift/spaces/epoch_text.hpp"
#include "sensedrift/spaces/vectors.hpp"

namespace sensedrift::spaces {

struct Training {
  bool is_cbow = false;
  int window = 5;
  int negatives = 5;
  int passes = 5;
  double subsample = 1e-3;  ///< Words with a greater share of the text are thinned. 0 thins none.
  std::uint64_t seed = 1;
  std::uint64_t leg_words = 4'000'000;  ///< It can be left off each time that so many have been read.
};

/// Who is told of a training. It changes nothing in the result.
struct Observers {
  std::function<void(std::uint64_t)> advance;  ///< With words read, from any thread.
  const Shelf* shelf = nullptr;                ///< Keeps the weights between legs, and gives them back after a kill.
  std::string name;                            ///< Starts the names of those, and must cover all but the seed.
  int save_every = 0;                          ///< Seconds.
};

/// A row for each word of the text.
struct Weights {
  Vectors words;
  Vectors contexts;
};

/// Small random vectors, or those of `previous` for the words that it has.
Weights starting_weights(const EpochText& text, Index width, std::uint64_t seed, const Space* previous = nullptr);

/// The most threads that can share one training.
int most_threads(Index width);

/// Skip-gram or CBOW with negative sampling. The bits do not depend on `threads`.
Weights train(Weights start, const EpochText& text, std::span<const Passage> passages, const Training& training,
              int threads, const Observers& observers = {});

}  // namespace sensedrift::spaces
