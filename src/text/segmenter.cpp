#include "sensedrift/text/segmenter.hpp"

#include <algorithm>

#include "sensedrift/base/unicode.hpp"

namespace sensedrift::text {
namespace {

/// A sentence longer than half of this may be cut in two, between words.
constexpr std::size_t buffer_size = std::size_t{1} << 18;

/// Counts characters up to a byte, for bytes that never go back.
class CharacterCursor {
 public:
  explicit CharacterCursor(std::string_view text) : text_{text} {}

  std::uint32_t at(std::size_t byte) {
    for (; byte_ < byte; ++byte_) characters_ += unicode::starts_character(text_[byte_]) ? 1U : 0U;
    return characters_;
  }

 private:
  std::string_view text_;
  std::size_t byte_ = 0;
  std::uint32_t characters_ = 0;
};

}  // namespace

void Segmenter::feed(std::string_view chunk, const Sink& sink) {
  style_.observe(chunk);
  pending_ += chunk;
  if (pending_.size() >= buffer_size) drain(false, sink);
}

void Segmenter::finish(const Sink& sink) {
  drain(true, sink);
  style_ = {};
  offset_ = 0;
}

void Segmenter::drain(bool at_end, const Sink& sink) {
  const auto [text, origins] = clean(pending_, style_.is_wrapped(), words_);
  auto sentences = boundaries_.sentences(text);
  auto done = pending_.size();
  if (!at_end && !sentences.empty() && done - origins[sentences.back().begin] < buffer_size / 2) {
    done = origins[sentences.back().begin];  // it may go on in the next chunk
    sentences.pop_back();
  }

  CharacterCursor cursor{pending_};
  std::vector<Word> words;
  for (const auto sentence : sentences) {
    const auto start = cursor.at(origins[sentence.begin]);
    words.clear();
    for (const auto [begin, end] : boundaries_.words(sentence.in(text))) {
      const auto first = cursor.at(origins[sentence.begin + begin]);
      const auto last = cursor.at(origins[sentence.begin + end - 1]);
      words.push_back({.begin = begin, .size = end - begin, .offset = first - start, .length = last + 1 - first});
    }
    if (!words.empty()) sink({sentence.in(text), offset_ + start, words});
  }
  offset_ += cursor.at(done);
  pending_.erase(0, done);
}

}  // namespace sensedrift::text
