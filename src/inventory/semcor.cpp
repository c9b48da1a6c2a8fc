#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/inventory/tagged_text.hpp"
#include "sensedrift/io/xml.hpp"

namespace sensedrift::inventory {
namespace {

constexpr auto function_tags = std::to_array<std::string_view>(
    {"CC", "DT", "EX", "IN", "MD", "PDT", "PRP", "PRP$", "TO", "WDT", "WP", "WP$", "WRB"});

Pos content_pos(std::string_view tag) {
  if (tag.starts_with("NN")) return Pos::noun;
  if (tag.starts_with("VB")) return Pos::verb;
  if (tag.starts_with("JJ")) return Pos::adjective;
  if (tag.starts_with("RB")) return Pos::adverb;
  return Pos::unknown;
}

TaggedWord describe(const io::XmlAttributes& word) {
  const auto tag = word["pos"];
  TaggedWord tagged;
  if (!word["pn"].empty()) {
    tagged.pos = Pos::name;  // its sense is just "person", "location" or "group"
  } else if (!word["lexsn"].empty()) {
    tagged.pos = content_pos(tag);
    tagged.lemma = unicode::fold(word["lemma"]);
    for (const auto sense : split(word["lexsn"], ";")) tagged.keys.push_back(fmt::format("{}%{}", tagged.lemma, sense));
    tagged.lemma = with_spaces(tagged.lemma);
  } else if (std::ranges::contains(function_tags, tag) || (tag.starts_with("VB") && word["ot"] == "notag")) {
    tagged.pos = Pos::function;  // a verb that was left without a sense is an auxiliary
  }
  return tagged;
}

/// "United States" has a sense as a whole, but its words are parts of a name.
bool is_long_name(const TaggedWord& word, std::string_view sentence) {
  const auto text = word.span.in(sentence);
  const auto space = text.rfind(' ');
  return word.pos == Pos::noun && space != std::string_view::npos && unicode::starts_upper(text) &&
         unicode::starts_upper(text.substr(space + 1));
}

void add_name(TaggedSentence& sentence, TextSpan name) {
  for (const auto part : split(name.in(sentence.text), " ")) {
    if (!unicode::starts_upper(part) || part.ends_with('.')) continue;
    const auto begin = static_cast<std::uint32_t>(part.data() - sentence.text.data());
    auto& word = sentence.words.emplace_back();
    word.span = {begin, begin + static_cast<std::uint32_t>(part.size())};
    word.pos = Pos::name;
  }
}

}  // namespace

std::vector<TaggedSentence> read_semcor(const std::filesystem::path& file) {
  std::vector<TaggedSentence> sentences;
  TaggedSentence sentence;
  TaggedWord word;
  const auto open = [&](std::string_view element, const io::XmlAttributes& attributes) {
    word = element == "wf" ? describe(attributes) : TaggedWord{};
  };
  const auto close = [&](std::string_view element, std::string_view text) {
    if (element == "s") sentences.push_back(std::exchange(sentence, {}));
    if (element != "wf" && element != "punc") return;
    word.span = sentence.append(text);
    if (word.pos == Pos::name || is_long_name(word, sentence.text)) add_name(sentence, word.span);
    if (word.pos != Pos::name && word.pos != Pos::unknown) sentence.words.push_back(std::exchange(word, {}));
  };
  io::read_xml(file, {open, close});
  return sentences;
}

}  // namespace sensedrift::inventory
