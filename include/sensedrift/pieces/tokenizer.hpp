#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/pieces/normalizer.hpp"
#include "sensedrift/records/shard.hpp"

namespace sensedrift::pieces {

struct Piece {
  std::int32_t id = 0;
  TextSpan span;  ///< The bytes of the text that it stands for.
};

/// WordPiece, as a model's tokenizer.json describes it. Safe to share among threads.
class Tokenizer {
 public:
  explicit Tokenizer(const std::filesystem::path& tokenizer_json);

  /// Without the pieces that open and close a sentence.
  [[nodiscard]] std::vector<Piece> tokenize(std::string_view text) const;

  [[nodiscard]] std::int32_t opening() const { return opening_; }
  [[nodiscard]] std::int32_t closing() const { return closing_; }

  /// One more than the highest id.
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  struct AddedToken {
    std::string text;
    std::int32_t id = 0;
  };

  void split_word(std::string_view word, std::span<const TextSpan> origins, std::vector<Piece>& pieces) const;

  Normalizer normalizer_;
  StringMap<std::int32_t> word_starts_;
  StringMap<std::int32_t> continuations_;
  std::vector<AddedToken> added_;
  std::size_t longest_word_ = 0;
  std::size_t size_ = 0;
  std::int32_t opening_ = 0;
  std::int32_t closing_ = 0;
  std::int32_t unknown_ = 0;
};

}  // namespace sensedrift::pieces
