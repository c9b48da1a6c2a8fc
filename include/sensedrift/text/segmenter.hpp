#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "sensedrift/records/shard.hpp"
#include "sensedrift/text/boundaries.hpp"
#include "sensedrift/text/clean.hpp"
#include "sensedrift/text/lemmatizer.hpp"

namespace sensedrift::text {

/// Valid during the call that it is passed to.
struct SentenceView {
  std::string_view text;        ///< Cleaned.
  std::uint64_t offset = 0;     ///< Characters into the document.
  std::span<const Word> words;  ///< Never empty. Their `form` is not set.
};

/// Turns documents into sentences as their text streams by, in memory that does not grow with them.
class Segmenter {
 public:
  using Sink = std::function<void(const SentenceView&)>;

  /// `words` must outlive it.
  explicit Segmenter(const Lemmatizer& words) : words_{words}, boundaries_{words.language()} {}

  /// The next chunk of the document, ending between words.
  void feed(std::string_view chunk, const Sink& sink);

  /// Ends the document. What is fed afterwards is another.
  void finish(const Sink& sink);

 private:
  void drain(bool at_end, const Sink& sink);

  const Lemmatizer& words_;
  Boundaries boundaries_;
  LineStyle style_;
  std::string pending_;
  std::uint64_t offset_ = 0;  ///< Characters before `pending_`.
};

}  // namespace sensedrift::text
