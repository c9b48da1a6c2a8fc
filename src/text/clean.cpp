#include "sensedrift/text/clean.hpp"

#include <algorithm>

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
  Cleaner(std::string_view raw, Layout layout, const Lemmatizer& words) : raw_{raw}, layout_{layout}, words_{words} {
    out_.text.reserve(raw.size());
    out_.origins.reserve(raw.size());
  }

  CleanText run() && {
    for (std::size_t position = 0; position < raw_.size();) {
      const auto begin = position;
      position = copy_plain(begin);
      if (position > begin) continue;
      const auto character = unicode::next(raw_, position);
      if (character == '-' || character == U'‐' || character == U'¬' || character == U'⸗' || character == '=' ||
          character == soft_hyphen) {
        if (mend_at_line_end(character, begin, position)) continue;
      }
      if (is_blank(character) || is_invisible(character)) {
        position = close_gap(begin);
      } else {
        const auto bytes = raw_.substr(begin, position - begin);
        put(is_old_letter_form(character) ? unicode::fold(bytes) : bytes, begin);
      }
    }
    words_.speller().respell(out_);
    return std::move(out_);
  }

 private:
  /// Most text is runs of ordinary characters and single spaces before words. Returns where this one ends.
  std::size_t copy_plain(std::size_t begin) {
    const auto is_ordinary = [](char32_t character) {
      return (character > ' ' && character < 0x7F && character != '-' && character != '=') ||
             unicode::is_common_caseless(character);
    };
    auto end = begin;
    for (auto ahead = end; end < raw_.size(); end = ahead) {
      const auto character = unicode::next(raw_, ahead);
      if (character == ' ' && end > begin && ahead + 1 < raw_.size()) {
        // "n't", brackets and ideographs may take the space away.
        auto after = ahead;
        const auto first = unicode::next(raw_, after);
        const auto before = static_cast<unsigned char>(raw_[end - 1]);
        if (!unicode::is_in_word(first) || first >= 0x964 || raw_[ahead + 1] == '\'' || before == '(' ||
            before == '[' || (before >= 0x80 && first < 0x80)) {
          break;
        }
      } else if (!is_ordinary(character)) {
        break;
      }
      for (auto byte = end; byte < ahead; ++byte) out_.origins.push_back(static_cast<std::uint32_t>(end));
    }
    out_.text += raw_.substr(begin, end - begin);
    return end;
  }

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

  /// No model has seen "did n't", or spaces between Chinese words.
  [[nodiscard]] bool is_spurious(const Gap& gap, std::string_view rest) const {
    const auto& language = words_.language();
    if (!language.negation.empty() && rest.starts_with(language.negation)) return true;
    if (!layout_.tokenised && gap.line_ends == 0) return false;
    if (unicode::is_unspaced(unicode::last(out_.text)) || unicode::is_unspaced(unicode::first(rest))) return true;
    if (!layout_.tokenised) return false;
    const auto token = rest.substr(0, std::min<std::size_t>(rest.substr(0, 8).find_first_of(" \n\xE2"), 8));
    const bool closes = !token.empty() && token.find_first_not_of(".,;:!?)]") == std::string_view::npos;
    return closes || token == "।" || out_.text.ends_with('(') || out_.text.ends_with('[') ||
           (token.starts_with('\'') && std::ranges::contains(language.clitics, token));
  }

  std::size_t close_gap(std::size_t begin) {
    const auto gap = gap_at(raw_, begin);
    if (!gap.separates || out_.text.empty()) return gap.end;
    const auto rest = raw_.substr(gap.end);
    if (gap.line_ends > (layout_.wrapped ? 1 : 0)) {
      put("\n", begin);
    } else if (gap.has_width) {
      if (!is_spurious(gap, rest)) put(" ", begin);
    } else if (!unicode::is_unspaced(unicode::last(out_.text))) {
      // A zero-width space parts two words, unless it stands inside one.
      const auto left = letters_before();
      const auto right = letters_after(gap.end);
      if (left.empty() || right.empty() || !words_.is_word(left + right)) put(" ", begin);
    }
    return gap.end;
  }

  std::string_view raw_;
  Layout layout_;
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
    if (!line_ends) characters += unicode::is_unspaced(character) ? 3U : 1U;
    const bool is_plain =
        character == ' ' || unicode::is_common_caseless(character) || (character >= 'A' && character <= 'z');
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

CleanText clean(std::string_view raw, Layout layout, const Lemmatizer& words) {
  return Cleaner{raw, layout, words}.run();
}

std::string_view plain_token(std::string_view token) {
  if (token == "``" || token == "''") return "\"";
  if (token == "-LRB-") return "(";
  return token == "-RRB-" ? ")" : token;
}

}  // namespace sensedrift::text
