#include <algorithm>

#include "sensedrift/base/hash.hpp"
#include "sensedrift/corpus/dates.hpp"
#include "sensedrift/corpus/reader.hpp"
#include "sensedrift/corpus/survey.hpp"
#include "sensedrift/io/bytes.hpp"
#include "sensedrift/pipeline/costs.hpp"
#include "sensedrift/plan/shards.hpp"
#include "sensedrift/text/segmenter.hpp"

namespace sensedrift::pipeline {
namespace {

constexpr double most_bytes = 100e6;
constexpr double bytes_of_a_word = 5.5;

/// Ends the reading of a file.
struct Enough {};

/// Counts what would be encoded in the first sentences of sections.
class Taster {
 public:
  explicit Taster(Study& study) : study_{study}, segmenter_{study.lemmatizer()} {
    for (const auto& word : study.settings().words) listed_.insert(lemma_of(word));
  }

  void taste(const Section& section) {
    constexpr double most_words = 200'000;
    constexpr int most_sentences = 100;
    if (words > most_words || !study_.may_tag()) return;
    int sentences = 0;
    segmenter_.segment(section, [&](const text::SentenceView& sentence) {
      if (++sentences > most_sentences) return;
      const auto targets = std::ranges::count_if(sentence.words, [&](const Word& word) {
        const auto lemma = lemma_of(word.span().in(sentence.text));
        return listed_.empty() ? !study_.language().function_words.contains(lemma) : listed_.contains(lemma);
      });
      words += static_cast<double>(sentence.words.size());
      uses += static_cast<double>(targets);
      if (targets > 0) pieces += static_cast<double>(study_.tokenizer().tokenize(sentence.text).size() + 2);
    });
  }

  double words = 0, uses = 0, pieces = 0;

 private:
  std::string lemma_of(std::string_view form) {
    return study_.lemmatizer().likeliest_lemma({study_.lemmatizer().speller().standard(form)});
  }

  Study& study_;
  text::Segmenter segmenter_;
  std::set<std::string> listed_;
};

/// For a file that is too long to read.
double likely_words(const corpus::CorpusFile& file) {
  const bool is_packed = io::is_archive_name(file.path) || io::without_compression(file.path) != file.path;
  return static_cast<double>(file.size) * (is_packed ? 3 : 1) / bytes_of_a_word;
}

CorpusSize size_of_text(Study& study, double all_bytes) {
  const auto& settings = study.settings();
  const auto& files = study.corpus_files();
  auto survey = corpus::survey(files, settings);
  corpus::Dater dater{settings, study.language().code, std::move(survey.metadata)};
  const corpus::Reader reader{settings, survey.surroundings, study.lemmatizer()};
  const double most_words = std::max(most_bytes / static_cast<double>(files.size()), 4e6) / bytes_of_a_word;
  Taster taster{study};
  corpus::LeftOut left_out;
  double bytes = 0, read_words = 0, words = 0;
  for (const auto index : order_by_hash(files.size(), [&](std::size_t at) { return hash_of(files[at].name); })) {
    if (read_words * bytes_of_a_word > most_bytes) break;
    double own = 0;
    bool is_dated = false;
    const auto count = [&](const Section& section) {
      if (!is_dated) return;
      taster.taste(section);
      own += plan::rough_words(section.text);
      if (own > most_words) throw Enough{};
    };
    try {
      left_out.add(reader.read({&files[index], 1}, {[&](Document found) { is_dated = dater.settle(found); }, count}));
      words += own;
    } catch (const Enough&) {
      words += std::max(own, likely_words(files[index]));
    }
    read_words += own;
    bytes += static_cast<double>(files[index].size);
  }
  left_out.add(dater.undated);
  if (words == 0) corpus::refuse_empty(settings, left_out.summary());
  words *= all_bytes / bytes;
  const double scale = words / std::max(taster.words, 1.0);
  return {words, taster.pieces * scale, taster.uses * scale, 0, read_words / words};
}

}  // namespace

CorpusSize size_up(Study& study) {
  const auto& settings = study.settings();
  if (!settings.spaces.empty() && settings.corpus.empty()) return {};
  double bytes = 0, words = 0;
  for (const auto& file : study.corpus_files()) {
    bytes += static_cast<double>(file.size);
    words += likely_words(file);
  }
  auto size = study.has_ngrams() ? CorpusSize{std::min(words, usual_epochs * 1e6 * settings.ngram_words)}
                                 : size_of_text(study, bytes);
  size.targets = settings.words.empty() ? std::min<double>(settings.max_words, size.uses / 100 + 1)
                                        : static_cast<double>(settings.words.size());
  if (settings.max_uses) {
    constexpr double pieces_of_a_sentence = 35;
    size.uses = std::min(size.uses, size.targets * *settings.max_uses * usual_epochs);
    size.pieces = std::min(size.pieces, size.uses * pieces_of_a_sentence);
  }
  return size;
}

}  // namespace sensedrift::pipeline
