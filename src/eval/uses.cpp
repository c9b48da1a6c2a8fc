#include "sensedrift/eval/uses.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/eval/tagging.hpp"
#include "sensedrift/io/table_writer.hpp"

namespace sensedrift::eval {
namespace {

using Keys = std::map<std::pair<std::string, std::uint64_t>, std::string>;

/// The keys of each use's group, by document and offset.
Keys tags_of(query::RunView& run, const std::string& word) {
  Keys tags;
  const auto row = run.find_word(word);
  for (const auto& use : run.uses_of(row)) {
    const auto sense = run.sense_of(row, use);
    const auto citation = run.cite(use);
    tags[{citation.document, citation.offset}] =
        sense ? run.results().senses[*sense].keys : std::string{name_of(use.kind)};
  }
  return tags;
}

struct Score {
  std::size_t checked = 0;
  std::size_t right = 0;
  std::size_t apart = 0;  ///< Of those that are not right: counted as a name, a function word or an expression.
};

}  // namespace

void score_uses(std::ostream& out, std::span<const inventory::CheckedUse> checked, query::RunView* run) {
  std::map<std::string, Keys> tags;
  std::map<std::string, Score> scores;
  Score total;
  for (const auto& use : checked) {
    if (run != nullptr && !tags.contains(use.word)) tags[use.word] = tags_of(*run, use.word);
    const auto& tagged = run != nullptr ? tags[use.word][{use.document, use.offset}] : use.tagged;
    const bool is_right = std::ranges::any_of(use.right, [&](const std::string& key) { return is_among(key, tagged); });
    for (auto* score : {&scores[use.word], &total}) {
      ++score->checked;
      score->right += is_right ? 1 : 0;
      score->apart += !is_right && is_apart(kind_named(tagged)) ? 1 : 0;
    }
  }
  const auto print = [&](std::string_view word, const Score& score) {
    io::write_row(out, {word, score.checked, score.right, score.apart,
                        std::round(10 * percent(score.right, score.checked)) / 10});
  };
  io::write_row(out, {"word", "checked", "right", "counted_apart", "accuracy"});
  for (const auto& [word, score] : scores) print(word, score);
  print("(all)", total);
}

}  // namespace sensedrift::eval
