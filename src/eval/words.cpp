#include "sensedrift/eval/words.hpp"

#include <algorithm>
#include <map>

#include <fmt/ostream.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/text/segmenter.hpp"

namespace sensedrift::eval {
namespace {

/// As plain text would have it: with no space between Chinese words, and none of the corpus's cuts.
Section without_annotation(const Section& section) { return {.layout = section.layout, .text = section.text}; }

struct Tally {
  double gold = 0, found = 0, right = 0, content = 0, unchanged = 0, likeliest = 0, among = 0;
};

void add_lemma(Tally& tally, const std::string& form, const std::string& gold, const text::Lemmatizer& lemmatizer) {
  auto readings = lemmatizer.readings(form);
  if (readings.empty()) readings.push_back({lemmatizer.lemma_without_senses({form})});
  tally.unchanged += form == gold ? 1 : 0;
  tally.likeliest += std::ranges::max_element(readings, {}, &Reading::frequency)->lemma == gold ? 1 : 0;
  tally.among += std::ranges::contains(readings, gold, &Reading::lemma) ? 1 : 0;
}

void add_section(Tally& tally, const Section& section, text::Segmenter& segmenter, const text::Lemmatizer& lemmatizer) {
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::string> found;  // by offset and length
  segmenter.segment(without_annotation(section), [&](const text::SentenceView& sentence) {
    for (const auto& word : sentence.words) {
      found[{sentence.offset + word.offset, word.length}] = unicode::fold(word.span().in(sentence.text));
    }
  });
  tally.found += static_cast<double>(found.size());
  const std::string_view text = section.text;
  std::string_view lemmas = section.lemmas;
  std::uint64_t offset = 0;
  std::size_t counted = 0;
  for (const auto& token : section.tokens) {
    const auto lemma = std::exchange(lemmas, lemmas.substr(token.lemma_size)).substr(0, token.lemma_size);
    const auto written = text.substr(token.begin, token.size);
    offset += unicode::count_characters(text.substr(counted, token.begin - counted));
    counted = token.begin;
    if (!unicode::has_word(written)) continue;
    const auto word = found.find({offset, unicode::count_characters(written)});
    ++tally.gold;
    if (word == found.end()) continue;
    ++tally.right;
    if (!is_content(token.pos) || lemma.empty()) continue;
    ++tally.content;
    add_lemma(tally, word->second, lemmatizer.speller().standard(lemma), lemmatizer);
  }
}

}  // namespace

void score_words(std::ostream& out, const std::vector<Section>& sections, const text::Lemmatizer& lemmatizer,
                 std::vector<std::string> compounds) {
  text::CompoundLearner learner{lemmatizer.language()};
  text::WordSample sample;
  for (const auto& section : sections) {
    text::Segmenter{lemmatizer}.segment(without_annotation(section),
                                        [&](const auto& sentence) { sample.add(sentence.text, sentence.words); });
  }
  learner.add(sample);
  std::ranges::move(learner.learn(), std::back_inserter(compounds));
  const text::Compounds joiner{compounds};
  text::Segmenter segmenter{lemmatizer, &joiner};
  Tally tally;
  for (const auto& section : sections) add_section(tally, section, segmenter, lemmatizer);
  if (tally.gold == 0) throw InputError{"this text has no annotated words.", "Give a CoNLL-U or a vertical file."};
  for (const auto& [name, part, whole] : {std::tuple{"precision", tally.right, tally.found},
                                          {"recall", tally.right, tally.gold},
                                          {"f1", 2 * tally.right, tally.gold + tally.found},
                                          {"lemma", tally.likeliest, tally.content},
                                          {"lemma_among_readings", tally.among, tally.content},
                                          {"lemma_is_form", tally.unchanged, tally.content}}) {
    if (whole > 0) fmt::print(out, "{}\t{:.2f}\n", name, 100 * part / whole);
  }
  fmt::print(out, "words\t{}\n", tally.gold);
}

}  // namespace sensedrift::eval
