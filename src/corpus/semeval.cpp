#include <algorithm>
#include <array>

#include "corpus/formats.hpp"
#include "sensedrift/base/unicode.hpp"

namespace sensedrift::corpus {
namespace {

/// The task's corpora do not date their sentences.
constexpr auto periods = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ccoha1", "1810-1860"},
    {"ccoha2", "1960-2010"},
    {"dta", "1800-1899"},
    {"bznd", "1946-1990"},
    {"latinise1", "200 BC to 1 BC"},
    {"latinise2", "AD 1 to 2000"},
    {"kubhist2a", "1790-1830"},
    {"kubhist2b", "1895-1903"},
});

}  // namespace

std::string semeval_part(const std::string& name) {
  const auto folded = unicode::fold(name);
  const auto parts = split(folded, "/");
  if (parts.size() < 3) return {};
  const auto corpus = parts[parts.size() - 3];
  const auto kind = parts[parts.size() - 2];
  return (corpus == "corpus1" || corpus == "corpus2") && (kind == "token" || kind == "lemma") ? std::string{kind} : "";
}

void read_semeval(const Source& source) {
  auto document = source.document();
  const auto name = unicode::fold(std::filesystem::path{document.file}.filename().string());
  for (const auto& [start, period] : periods) {
    if (name.starts_with(start)) document.written_date = period;
  }
  document.must_give_date =
      std::ranges::count_if(name, [](char byte) { return byte >= '0' && byte <= '9'; }) < 4;  // not "semeval2020/"
  // Its sentences are shuffled, so any run of them is as good as a document. One document could show no change.
  constexpr std::size_t lines_in_a_document = 5000;
  for (std::size_t lines = 0; const auto line = source.text.next_line(); ++lines) {
    if (lines % lines_in_a_document == 0) {
      if (lines > 0) document.id = std::to_string(lines + 1);
      source.out.begin(document, Layout{.tokenised = true, .in_sentences = true});
    }
    for (auto token : split(*line, " ")) {
      const auto pos = token.ends_with("_nn") ? Pos::noun : token.ends_with("_vb") ? Pos::verb : Pos::unknown;
      if (pos != Pos::unknown) token.remove_suffix(3);
      source.out.token(token, {}, pos);
    }
    source.out.boundary();
  }
}

}  // namespace sensedrift::corpus
