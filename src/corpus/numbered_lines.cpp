#include <algorithm>

#include "corpus/formats.hpp"

namespace sensedrift::corpus {

bool looks_like_numbered_lines(std::string_view start) {
  const auto lines = first_lines(start);
  const auto is_numbered = [](std::string_view line) {
    const auto id = line.substr(0, line.find('\t'));
    return std::ranges::count(line, '\t') == 1 && !id.empty() && id.back() >= '0' && id.back() <= '9' &&
           !id.contains(' ');
  };
  return !lines.empty() && is_numbered(lines.front()) &&
         static_cast<std::size_t>(std::ranges::count_if(lines, is_numbered)) + 1 >=
             lines.size();  // the last may be cut
}

void read_numbered_lines(const Source& source) {
  source.out.begin(source.document(), Layout{});
  while (auto line = source.text.next_line()) {
    const auto tab = line->find('\t');
    // A bare number counts the sentences of one document.
    if (const auto id = line->substr(0, tab); tab != std::string_view::npos && !parse_number<long>(id)) {
      auto utterance = source.document(std::string{id});
      utterance.key = id;
      source.out.begin(std::move(utterance), Layout{});
    }
    line->remove_prefix(tab + 1);
    for (auto open = line->find("[["); line->find("]]", open) != std::string_view::npos; open = line->find("[[")) {
      source.out.text(line->substr(0, open));  // a transcriber's remark follows
      line->remove_prefix(line->find("]]", open) + 2);
    }
    source.out.text(*line);
    source.out.boundary();
  }
}

}  // namespace sensedrift::corpus
