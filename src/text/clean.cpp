#include "sensedrift/text/clean.hpp"

#include <unicode/uchar.h>

#include "sensedrift/base/unicode.hpp"

namespace sensedrift::text {
namespace {

constexpr char32_t soft_hyphen = 0xAD;
constexpr char32_t zero_width_space = 0x200B;
constexpr std::size_t longest_word_part = 64;

bool has(char32_t character, UProperty property) {
  return u_hasBinaryProperty(static_cast<UChar32>(character), property) != 0;
}

bool is_letter(char32_t character) { return has(character, UCHAR_ALPHABETIC); }

bool is_blank(char32_t character) {
  if (character < 0xA0) return character <= ' ' || character >= 0x7F;
  return character == zero_width_space || has(character, UCHAR_WHITE_SPACE);
}

/// The two joiners are kept: they are part of the spelling in several scripts.
bool is_invisible(char32_t character) {
  return character >= soft_hyphen && character != 0x200C && character != 0x200D &&
         has(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT);
}

bool is_old_letter_form(char32_t character) { return character == U'ſ' || (character >= U'ﬀ' && character <= U'ﬆ'); }

/// A run of blank and invisible characters.
struct Gap {
  std::size_t end = 0;
  int line_ends = 0;
  bool has_width = false;
  bool separates = false;
};

Gap gap_at(std::string_view raw, std::size_t position) {
  Gap gap{.end = position};
  while (position < raw.size()) {
    const auto character = unicode::next(raw, position);
    const bool blank = is_blank(character);
    if (!blank && !is_invisible(character)) break;
    gap.end = position;
    gap.separates |= blank;
    gap.has_width |= blank && character != zero_width_space;
    const bool lone_return = character == '\r' && !raw.substr(position).starts_with('\n');
    if (character == '\n' || character == 0x2028 || lone_return) ++gap.line_ends;
    if (character == hard_break) gap.line_ends += 2;
  }
  return gap;
}

class Cleaner {
 public:
  Cleaner(std::string_view raw, bool wrapped, const Lemmatizer& words) : raw_{raw}, wrapped_{wrapped}, words_{words} {
    out_.text.reserve(raw.size());
    out_.origins.reserve(raw.size());
  }

  CleanText run() && {
    for (std::size_t position = 0; position < raw_.size();) {
      const auto begin = position;
      if (const char byte = raw_[position]; byte > '-' && byte < 0x7F) {
        out_.text += byte;
        out_.origins.push_back(static_cast<std::uint32_t>(position++));
        continue;
      }
      const auto character = unicode::next(raw_, position);
      if (character == '-' || character == U'‐' || character == U'¬' || character == soft_hyphen) {
        if (mend_at_line_end(character, begin, position)) continue;
        if (words_.language().old_hyphens.contains(letters_before() + "-" + letters_after(position))) continue;
      }
      if (is_blank(character) || is_invisible(character)) {
        position = close_gap(begin);
      } else {
        const auto bytes = raw_.substr(begin, position - begin);
        put(is_old_letter_form(character) ? unicode::fold(bytes) : bytes, begin);
      }
    }
    return std::move(out_);
  }

 private:
  void put(std::string_view bytes, std::size_t origin) {
    out_.text += bytes;
    out_.origins.insert(out_.origins.end(), bytes.size(), static_cast<std::uint32_t>(origin));
  }

  [[nodiscard]] std::string letters_before() const {
    auto begin = out_.text.size();
    for (auto at = begin; at > 0 && out_.text.size() - at < longest_word_part; begin = at) {
      if (!is_letter(unicode::previous(out_.text, at))) break;
    }
    return unicode::fold(std::string_view{out_.text}.substr(begin));
  }

  [[nodiscard]] std::string letters_after(std::size_t begin) const {
    auto end = begin;
    for (auto at = begin; at < raw_.size() && at - begin < longest_word_part; end = at) {
      if (!is_letter(unicode::next(raw_, at))) break;
    }
    return unicode::fold(raw_.substr(begin, end - begin));
  }

  /// "govern-" and "ment" become one word; "two-" and "week" keep their hyphen.
  bool mend_at_line_end(char32_t hyphen, std::size_t begin, std::size_t& position) {
    const auto gap = gap_at(raw_, position);
    if (gap.line_ends != 1) return false;
    const auto left = letters_before();
    const auto right = letters_after(gap.end);
    if (left.empty() || right.empty()) return false;
    const bool is_compound =
        !unicode::starts_lower(raw_.substr(gap.end)) || (words_.is_word(left) && words_.is_word(right));
    if (hyphen != soft_hyphen && is_compound && !words_.is_word(left + right)) put("-", begin);
    position = gap.end;
    return true;
  }

  std::size_t close_gap(std::size_t begin) {
    const auto gap = gap_at(raw_, begin);
    if (!gap.separates || out_.text.empty()) return gap.end;
    const auto rest = raw_.substr(gap.end);
    if (gap.line_ends > (wrapped_ ? 1 : 0)) {
      put("\n", begin);
    } else if (gap.has_width) {
      // Tokenised corpora write "did n't", which no model has seen.
      const auto& negation = words_.language().negation;
      if (negation.empty() || !rest.starts_with(negation)) put(" ", begin);
    } else {
      // A zero-width space parts two words, unless it stands inside one.
      const auto left = letters_before();
      const auto right = letters_after(gap.end);
      if (left.empty() || right.empty() || !words_.is_word(left + right)) put(" ", begin);
    }
    return gap.end;
  }

  std::string_view raw_;
  bool wrapped_;
  const Lemmatizer& words_;
  CleanText out_;
};

}  // namespace

void LineStyle::observe(std::string_view text) {
  constexpr std::size_t longest_wrapped_line = 200;
  std::size_t line_start = 0;
  std::size_t characters = 0;
  for (std::size_t position = 0; position < text.size();) {
    const auto character = unicode::next(text, position);
    const bool line_ends = character == '\n' || character == '\r';
    if (!line_ends) ++characters;
    const bool is_plain = character == ' ' || (character >= 'A' && character <= 'z');
    if (!is_plain && has(character, UCHAR_TERMINAL_PUNCTUATION)) ++punctuation_;
    if (!line_ends && position < text.size()) continue;
    if (characters > 0) ++lines_;
    if (characters > longest_wrapped_line) bytes_in_long_lines_ += position - line_start;
    line_start = position;
    characters = 0;
  }
  bytes_ += text.size();
}

bool LineStyle::is_wrapped() const {
  // Wrapped prose has a comma or a stop on most lines. Lists of sentences without punctuation have next to none.
  return 2 * bytes_in_long_lines_ < bytes_ && 10 * punctuation_ >= lines_;
}

CleanText clean(std::string_view raw, bool wrapped, const Lemmatizer& words) {
  return Cleaner{raw, wrapped, words}.run();
}

}  // namespace sensedrift::text
