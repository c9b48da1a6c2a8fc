#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sensedrift/encoder/encoder.hpp"
#include "sensedrift/pieces/tokenizer.hpp"

namespace sensedrift::senses {

/// A sentence, and the words in it whose vectors are wanted.
struct Context {
  std::string_view text;
  std::vector<TextSpan> targets;
  /// As a word-in-context model reads: once for each target, with marks around it. The vector is that of all pieces.
  bool is_marked = false;
};

/// Turns words in context into vectors, on all of a rank's threads. One pass serves all targets of a sentence.
/// A sentence that is too long for the model is read in overlapping windows.
class Embedder {
 public:
  /// BERT misreads the last word of a sentence that has no closing punctuation, as dictionary examples, headings and
  /// COHA's fragments have none. With `add_full_stops` it is given one.
  /// `tokenizer` must outlive it.
  Embedder(encoder::Request request, const pieces::Tokenizer& tokenizer, bool add_full_stops = false,
           const encoder::Loader& load = encoder::load);

  /// `target` counts through all contexts of the group.
  struct Place {
    std::size_t group = 0;
    std::size_t target = 0;
  };
  using Visit = std::function<void(const encoder::Batch& batch, std::span<const Place> places)>;

  /// Packs the contexts into batches for the encoder, and visits them on all threads. A target that the model's
  /// tokenizer drops altogether is in none. A group's vectors will be the same whatever the other groups are.
  void for_each_batch(std::span<const std::vector<Context>> groups, const Visit& visit) const;

  /// A vector for each target, in order. That of a dropped target is empty.
  [[nodiscard]] std::vector<std::vector<float>> embed(const std::vector<Context>& contexts) const;

  [[nodiscard]] std::size_t width() const { return shape_.width; }
  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] const encoder::Encoder& encoder() const { return *encoder_; }

  /// How many pieces have gone through the model, with those that open and close each sentence.
  [[nodiscard]] std::uint64_t pieces_encoded() const { return pieces_encoded_; }

 private:
  [[nodiscard]] int room() const;

  encoder::ModelShape shape_;
  const pieces::Tokenizer& tokenizer_;
  std::unique_ptr<encoder::Encoder> encoder_;
  std::optional<std::int32_t> full_stop_;
  int threads_;
  mutable std::atomic<std::uint64_t> pieces_encoded_ = 0;
};

}  // namespace sensedrift::senses
