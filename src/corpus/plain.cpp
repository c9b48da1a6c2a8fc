#include <algorithm>

#include "corpus/formats.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/base/unicode.hpp"

namespace sensedrift::corpus {
namespace {

constexpr std::size_t longest_notice = 50'000;

/// A line such as "*** START OF THE PROJECT GUTENBERG EBOOK EMMA ***", as the bytes at which it starts and ends.
std::optional<TextSpan> gutenberg_mark(std::string_view text, std::string_view word) {
  constexpr std::size_t longest = 400;
  for (auto at = text.find("***"); at != std::string_view::npos; at = text.find("***", at + 3)) {
    const auto mark = text.substr(at + 3, longest);
    if (!trim(mark).starts_with(word) || !mark.substr(0, 40).contains("PROJECT GUTENBERG")) {
      continue;
    }
    const auto closing = mark.find("***");
    const auto end = closing != std::string_view::npos ? closing + 3 : std::min(mark.find('\n'), mark.size());
    return TextSpan{static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(at + 3 + end)};
  }
  return std::nullopt;
}

}  // namespace

void read_plain(const Source& source) {
  auto& text = source.text;
  source.out.begin(source.document());
  // Project Gutenberg's notices are not of the work's time, even where they count once. Books may have been joined.
  const auto skip_to_book = [&] {
    while (text.pending().size() < longest_notice && text.read_more()) {
    }
    const auto start = gutenberg_mark(text.pending().substr(0, longest_notice), "START OF");
    if (!start) return false;
    auto end = std::size_t{start->end};
    if (const auto credits = trim(text.pending().substr(end)); credits.starts_with("Produced by")) {
      end = static_cast<std::size_t>(credits.data() - text.pending().data()) +
            std::min({credits.find("\n\n"), credits.find("\n\r\n"), std::size_t{400}});
    }
    source.out.skip(unicode::count_characters(text.consume(unicode::start_of(text.pending(), end).size())));
    return true;
  };
  skip_to_book();
  for (auto chunk = text.peek_chunk(); !chunk.empty(); chunk = text.peek_chunk()) {
    // UTF-16 without a byte order mark is valid UTF-8, and would be read as single letters.
    if (4 * static_cast<std::size_t>(std::ranges::count(chunk, '\0')) > chunk.size()) {
      throw InputError{text.file().place + " is full of zero bytes, so it is not UTF-8 text.",
                       "Name the corpus's encoding, such as --encoding utf-16le, or move the file out of the corpus."};
    }
    auto end = gutenberg_mark(chunk, "END OF");
    const auto line = end ? chunk.rfind("\nEnd of ", end->begin) : std::string_view::npos;
    if (end && line != std::string_view::npos && end->begin - line < 300) {
      end->begin = static_cast<std::uint32_t>(line);
    }
    source.out.text(text.consume(end ? end->begin : chunk.size()));
    if (!end) continue;
    source.out.skip(unicode::count_characters(text.consume(end->end - end->begin)));
    if (!skip_to_book() && text.pending().size() < longest_notice) return;
  }
}

}  // namespace sensedrift::corpus
