#include "sensedrift/query/run_view.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/spelling.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/config/files.hpp"
#include "sensedrift/config/language_file.hpp"
#include "sensedrift/store/records.hpp"
#include "sensedrift/text/clean.hpp"

namespace sensedrift::query {
namespace {

Results read_results(const store::RunFolder& folder) {
  if (!std::filesystem::exists(folder.results())) {
    throw InputError{folder.root().string() + " has no results.",
                     "Name the folder that --out named, after `sensedrift run` or `reduce` has finished."};
  }
  auto results = store::read<Results>(folder.results());
  if (std::filesystem::exists(folder.plan()) && store::read_plan_hash(folder.plan()) != results.plan) {
    note(fmt::format("These results are from before the last scan. sensedrift run --out {} renews them.",
                     folder.root().string()));
  }
  return results;
}

/// A citation has the spelling of its source, on one line.
void restore(Citation& citation, std::string_view original, const Word& word) {
  std::string line;
  std::size_t at = 0;
  for (std::uint32_t place = 0; at < original.size(); ++place) {
    const auto character = unicode::next(original, at);
    if (place == word.offset) citation.word.begin = static_cast<std::uint32_t>(line.size());
    if (character > ' ' && character != text::filler) unicode::append(line, character);
    if (character <= ' ' && !line.ends_with(' ')) line += ' ';
    if (place + 1 == word.offset + word.length) citation.word.end = static_cast<std::uint32_t>(line.size());
  }
  citation.sentence = std::move(line);
}

}  // namespace

Citation Citation::cut_to(std::size_t context) const {
  auto before = std::string_view{sentence}.substr(0, word.begin);
  auto after = std::string_view{sentence}.substr(word.end);
  const bool cut_before = before.size() > context;
  const bool cut_after = after.size() > context;
  if (cut_before) before.remove_prefix(unicode::start_of(before, before.size() - context).size());
  if (cut_after) after = unicode::start_of(after, context);
  if (cut_before && !unicode::is_unspaced(unicode::first(before))) {
    before.remove_prefix(std::min(before.find(' '), before.size()));
  }
  if (cut_after && !unicode::is_unspaced(unicode::last(after))) after = after.substr(0, after.rfind(' ') + 1);
  const auto start = fmt::format("{}{}", cut_before ? "..." : "", before);
  const auto begin = static_cast<std::uint32_t>(start.size());
  return {year,
          document,
          offset,
          length,
          fmt::format("{}{}{}{}", start, word.in(sentence), after, cut_after ? "..." : ""),
          {begin, begin + word.end - word.begin}};
}

std::string Citation::marked(std::size_t context) const {
  auto cut = cut_to(context);
  return std::move(cut.sentence.insert(cut.word.end, "]]").insert(cut.word.begin, "[["));
}

std::string standard_spelling(const store::RunFolder& folder, const std::string& word) {
  return text::Speller{config::read_language(config::Settings{config::read_values(folder.settings())})}.standard(word);
}

RunView::RunView(store::RunFolder folder) : folder_{std::move(folder)}, results_{read_results(folder_)} {}

std::optional<std::uint32_t> RunView::word_named(const std::string& word) const {
  auto folded = unicode::fold(trim(word));
  if (!results_.shards.empty()) folded = with_spaces(folded);
  if (!results_.shards.empty() && !std::ranges::binary_search(results_.words, folded, {}, &WordSummary::word)) {
    folded = standard_spelling(folder_, folded);
  }
  const auto& words = results_.words;
  const auto place_of = [&](const std::string& lemma) {
    return std::ranges::lower_bound(words, lemma, {}, &WordSummary::word) - words.begin();
  };
  const auto is_target = [&](const std::string& lemma) {
    return std::ranges::binary_search(words, lemma, {}, &WordSummary::word);
  };
  if (is_target(folded)) return static_cast<std::uint32_t>(place_of(folded));
  const auto plan = store::read_if_sound<Plan>(folder_.plan()).value_or(Plan{});
  for (const auto& reading : plan.readings) {
    if (FormCount::form_in(reading.form) == folded && is_target(reading.lemma)) {
      return static_cast<std::uint32_t>(place_of(reading.lemma));
    }
  }
  return std::nullopt;
}

std::uint32_t RunView::find_word(const std::string& word) const {
  if (const auto row = word_named(word)) return *row;
  const std::vector<std::string_view> words(std::from_range,
                                            results_.words | std::views::transform(&WordSummary::word));
  const auto near = spelled_like(unicode::fold(trim(word)), words);
  throw InputError{
      fmt::format("\"{}\" is no target of {}.", word, folder_.root().string()),
      fmt::format("The nearest are {}. tables/words.tsv lists all, and --words chooses others.", some_of(near))};
}

std::vector<TaggedUse> RunView::uses_of(std::uint32_t word) const {
  const auto& own = results_.words[word];
  auto uses = store::read_uses(folder_.tags(), results_.tags, own, own, store::Places::needed);
  std::erase_if(uses, [&](const TaggedUse& use) { return results_.epoch_of(use) == no_epoch; });
  return uses;
}

bool RunView::has_text() const { return !results_.shards.empty() && std::filesystem::exists(folder_.text()); }

Citation RunView::cite(const TaggedUse& use) {
  const auto& entry = results_.shards.at(use.shard);
  if (last_read_.id != entry.id) last_read_ = store::read_or_set_aside<Shard>(folder_.shard(entry));
  return query::cite(last_read_, use.word, use.words);
}

Citation cite(const Shard& shard, std::uint32_t first_word, std::uint32_t words) {
  const auto word = shard.stretch(first_word, words);
  const auto& sentence = shard.sentence_of(first_word);
  Citation citation{shard.year,  shard.documents[sentence.document],   sentence.offset + word.offset,
                    word.length, std::string{shard.text_of(sentence)}, word.span()};
  if (sentence.original_size > 0) restore(citation, shard.original_of(sentence), word);
  return citation;
}

}  // namespace sensedrift::query
