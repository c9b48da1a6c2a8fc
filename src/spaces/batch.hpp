#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include <boost/random/discrete_distribution.hpp>

#include "sensedrift/spaces/word2vec.hpp"

namespace sensedrift::spaces {

/// So many words in a row are scored against the same context vectors, as one small matrix product.
constexpr std::size_t tile_words = 4;

/// The examples whose gradients are taken from the same weights.
struct Batch {
  static constexpr std::size_t most_tiles = 16;

  /// An input is the mean of a bag of word vectors: of one for skip-gram. There are `tile_words` for each tile.
  std::vector<std::uint32_t> bag_words;
  std::vector<std::uint32_t> bag_ends;
  /// The context vectors of each tile: an even number.
  std::vector<std::uint32_t> columns;
  std::vector<std::uint32_t> column_ends;
  /// For each column and each input of its tile, the learning rate times how often the pair counts: above 0 if it was
  /// seen, and below if it was drawn.
  std::vector<std::array<float, tile_words>> weights;

  [[nodiscard]] std::span<const std::uint32_t> bag(std::size_t input) const {
    const auto begin = input == 0 ? 0 : bag_ends[input - 1];
    return std::span{bag_words}.subspan(begin, bag_ends[input] - begin);
  }
};

/// What is drawn from a text's counts.
struct Chances {
  Chances(std::span<const std::uint64_t> counts, double subsample);

  std::vector<std::uint32_t> to_keep;  ///< In 2^32nds, for the first words. The others are always kept.
  boost::random::discrete_distribution<std::uint32_t> negative;
  double highest = 0;  ///< The greatest share that a word has of the negatives, or of what is kept.
};

/// Turns passages into batches. Those with the same seed make the same ones.
class Batcher {
 public:
  Batcher(const Chances& chances, const Training& training);

  void start(std::span<const std::uint32_t> passage, float learning_rate);

  /// False at the end of the passage.
  bool next(Batch& batch);

  /// No batch has more.
  [[nodiscard]] std::size_t most_columns() const;

 private:
  struct Place {
    std::uint32_t word = 0;
    int sentence_begin = 0;
    int sentence_end = 0;
  };
  using PerInput = std::array<float, tile_words>;

  /// Both return how many examples each input has.
  PerInput add_skipgram(Batch& batch, int inputs);
  PerInput add_cbow(Batch& batch, int inputs);
  int draw_reach();
  [[nodiscard]] const Place& at(int place) const { return places_[static_cast<std::size_t>(place)]; }

  const Chances& chances_;
  Training training_;
  std::size_t tiles_;
  std::mt19937 random_;
  std::vector<Place> places_;
  std::vector<std::uint32_t> negatives_;
  int next_ = 0;
  float rate_ = 0;
};

}  // namespace sensedrift::spaces
