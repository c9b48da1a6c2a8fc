#include "sensedrift/plan/repeats.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "sensedrift/base/unicode.hpp"
#include "sensedrift/text/clean.hpp"

namespace sensedrift::plan {
namespace {

enum Kind : std::uint8_t {
  phrase,
  whole_section,
  long_sentence,
  edge_sentence,  ///< One of the first or last few of a document, where notices stand.
  short_edge_sentence,
};

/// How many documents must have a stretch of each kind.
constexpr std::array<std::size_t, 5> fewest_documents{2, 2, 5, 5, 10};

// In words; a character of a script without spaces counts for less.
constexpr std::uint32_t phrase_words = 10;
constexpr std::uint32_t long_sentence_words = 20;
constexpr std::uint32_t fewest_words = 3;
constexpr std::uint32_t phrases_in_passage = 4;
constexpr std::uint32_t phrases_in_gap = 2;

constexpr std::size_t edge_sentences = 3;
constexpr std::uint32_t longest_stretch = 1023;
constexpr std::uint64_t multiplier = 0x9E37'79B9'7F4A'7C15;

constexpr std::uint64_t mixed(std::uint64_t hash) {
  hash = (hash ^ hash >> 32U) * 0xD6E8'FEB8'6659'FD93;
  return hash ^ hash >> 32U;
}

struct RoughWord {
  std::uint64_t hash = 0;
  TextSpan span;
  bool starts_sentence = false;
};

/// Far cheaper than real segmentation, which comes later and only once.
struct RoughText {
  explicit RoughText(const Section& section) {
    const std::string_view text = section.text;
    words.reserve(text.size() / 4);
    std::size_t unspaced = 0;
    bool in_word = false;
    bool after_stop = true;
    int line_ends = 0;
    for (std::size_t at = 0; at < text.size();) {
      const auto begin = static_cast<std::uint32_t>(at);
      const auto character = unicode::next(text, at);
      if (unicode::is_in_word(character)) {
        const bool stands_alone = unicode::is_unspaced(character);
        if (!in_word || stands_alone) words.push_back({0, {begin, begin}, std::exchange(after_stop, false)});
        auto& word = words.back();
        word.hash = (word.hash ^ unicode::lower(character)) * multiplier;
        word.span.end = static_cast<std::uint32_t>(at);
        in_word = !stands_alone;
        unspaced += stands_alone ? 1 : 0;
        line_ends = 0;
      } else if (character == ' ' || character == ',') {
        in_word = false;
      } else if (character == '-' && in_word &&
                 (text.substr(at).starts_with('\n') || text.substr(at).starts_with("\r\n"))) {
        at = text.find('\n', at) + 1;
      } else if (character != text::filler && character != 0xAD) {
        in_word = false;
        line_ends += character == '\n' ? 1 : 0;
        after_stop |= line_ends > (section.layout.wrapped ? 1 : 0) ||
                      std::u32string_view{U".!?।。！？\u2029"}.contains(character);
      }
    }
    is_unspaced = 2 * unspaced > words.size();
  }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(words.size()); }
  [[nodiscard]] std::uint32_t scaled(std::uint32_t count) const { return is_unspaced ? count * 8 / 5 : count; }
  [[nodiscard]] bool is_boundary(std::uint32_t word) const { return word == size() || words[word].starts_sentence; }

  std::vector<RoughWord> words;
  bool is_unspaced = false;
};

Stretch stretch_of(std::uint32_t first, std::uint32_t words, Kind kind) {
  return {first & 0x7FFFFU, std::min(words, longest_stretch) & longest_stretch, kind & 7U};
}

std::uint32_t end_of(Stretch stretch) { return stretch.first + std::uint32_t{stretch.words}; }

}  // namespace

void add_prints(const Section& section, SectionRole role, std::vector<Print>& prints) {
  const RoughText text{section};
  const auto add = [&](std::uint64_t hash, std::uint32_t first, std::uint32_t words, Kind kind) {
    prints.push_back({mixed(hash + kind), role.number, stretch_of(first, words, kind)});
  };
  const auto hash_words = [&](std::uint32_t begin, std::uint32_t end) {
    std::uint64_t hash = 0;
    for (auto word = begin; word < end; ++word) hash = hash * multiplier + mixed(text.words[word].hash);
    return hash;
  };
  // A quarter of the phrases, chosen by their words, and those at either end of a sentence.
  const auto length = text.scaled(phrase_words);
  std::uint64_t oldest_weight = 1;
  for (std::uint32_t word = 0; word < length; ++word) oldest_weight *= multiplier;
  std::uint64_t rolling = 0;
  std::vector<std::uint32_t> starts;
  for (std::uint32_t word = 0; word < text.size(); ++word) {
    if (text.is_boundary(word)) starts.push_back(word);
    rolling = rolling * multiplier + mixed(text.words[word].hash);
    if (word >= length) rolling -= oldest_weight * mixed(text.words[word - length].hash);
    if (word + 1 < length) continue;
    const auto first = word + 1 - length;
    if (rolling >> 62U == 0 || text.is_boundary(first) || text.is_boundary(word + 1)) {
      add(rolling, first, length, phrase);
    }
  }
  starts.push_back(text.size());
  if (text.size() >= length) add(hash_words(0, text.size()), 0, 0, whole_section);
  for (std::size_t sentence = 0; sentence + 1 < starts.size(); ++sentence) {
    const auto first = starts[sentence];
    const auto words = starts[sentence + 1] - first;
    const bool at_edge = (role.starts_document && sentence < edge_sentences) ||
                         (role.ends_document && sentence + 1 + edge_sentences >= starts.size());
    const bool is_long = words >= text.scaled(long_sentence_words);
    if (!is_long && (!at_edge || words < text.scaled(fewest_words))) continue;
    add(hash_words(first, first + words), first, words,
        is_long           ? long_sentence
        : words >= length ? edge_sentence
                          : short_edge_sentence);
  }
}

std::vector<Match> find_matches(std::vector<Print> prints, std::span<const std::uint32_t> ranks) {
  boost::sort::pdqsort_branchless(prints.begin(), prints.end(),
                                  [](const Print& a, const Print& b) { return a.hash < b.hash; });
  std::vector<Match> matches;
  std::vector<std::uint32_t> documents;
  for (auto begin = prints.begin(), end = begin; begin != prints.end(); begin = end) {
    end = std::find_if(begin, prints.end(), [&](const Print& print) { return print.hash != begin->hash; });
    if (end - begin == 1) continue;
    documents.clear();
    for (const auto& print : std::span{begin, end}) documents.push_back(ranks[print.section]);
    std::ranges::sort(documents);
    documents.erase(std::ranges::unique(documents).begin(), documents.end());
    if (documents.size() < fewest_documents.at(begin->stretch.kind)) continue;
    for (const auto& print : std::span{begin, end}) {
      if (ranks[print.section] != documents.front()) {
        matches.push_back({print.section, print.stretch, documents.front()});
      }
    }
  }
  return matches;
}

void keep_passages(std::vector<Match>& matches) {
  const auto place = [](const Match& match) { return std::pair{match.stretch.first + 0U, end_of(match.stretch)}; };
  const auto others = std::ranges::partition(matches, [](const Match& match) { return match.stretch.kind == phrase; });
  const std::span phrases{matches.begin(), others.begin()};
  std::ranges::sort(phrases, {}, place);
  std::vector kept(others.begin(), others.end());
  for (auto begin = phrases.begin(), end = begin; begin != phrases.end(); begin = end) {
    struct Cover {
      std::uint32_t words = 0;
      std::uint32_t end = 0;
    };
    std::map<std::uint32_t, Cover> by_source;
    const std::uint32_t length = begin->stretch.words;
    bool is_passage = false;
    do {
      auto& cover = by_source[end->source];
      cover.words += std::min(length, end_of(end->stretch) - cover.end);
      cover.end = end_of(end->stretch);
      is_passage |= cover.words >= phrases_in_passage * length;
      ++end;
    } while (end != phrases.end() && end->stretch.first <= end_of(end[-1].stretch) + phrases_in_gap * length);
    if (is_passage) kept.insert(kept.end(), begin, end);
  }
  std::ranges::sort(kept, {}, place);
  matches = std::move(kept);
}

std::vector<TextSpan> repeated_spans(const Section& section, std::span<const Match> matches) {
  const auto is_whole = [](const Match& match) { return match.stretch.kind == whole_section; };
  if (std::ranges::any_of(matches, is_whole)) return {{0, static_cast<std::uint32_t>(section.text.size())}};
  const RoughText text{section};
  std::vector<TextSpan> runs;  // in words, at first
  for (const auto& match : matches) {
    const std::uint32_t first = match.stretch.first;
    // A gap is a misprint, unless it is whole sentences: those may be all that is new between two notices.
    const bool goes_on = !runs.empty() && (first <= runs.back().end ||
                                           (first <= runs.back().end + phrases_in_gap * text.scaled(phrase_words) &&
                                            !(text.is_boundary(runs.back().end) && text.is_boundary(first))));
    if (!goes_on) runs.push_back({first, first});
    runs.back().end = std::max(runs.back().end, end_of(match.stretch));
  }
  for (auto& [begin, end] : runs) {
    // With the punctuation on either side.
    begin = begin == 0 ? 0 : text.words.at(begin - 1).span.end;
    end = end == text.size() ? static_cast<std::uint32_t>(section.text.size()) : text.words.at(end).span.begin;
  }
  return runs;
}

bool is_repeated(TextSpan sentence, std::span<const TextSpan> repeated) {
  std::uint32_t inside = 0;
  for (auto span = std::ranges::upper_bound(repeated, sentence.begin, {}, &TextSpan::end);
       span != repeated.end() && span->begin < sentence.end; ++span) {
    inside += std::min(span->end, sentence.end) - std::max(span->begin, sentence.begin);
  }
  return 3 * inside >= 2 * (sentence.end - sentence.begin);
}

}  // namespace sensedrift::plan
