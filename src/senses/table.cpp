#include "sensedrift/senses/table.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/senses/calibration.hpp"
#include "sensedrift/senses/examples.hpp"
#include "sensedrift/store/records.hpp"

namespace sensedrift::senses {
namespace fs = std::filesystem;
namespace {

/// What stands in for tagged text in the calibration, for an inventory that has none.
std::vector<inventory::TaggedSentence> dictionary_sentences(const Sources& sources) {
  constexpr std::size_t wanted_lemmas = 2000;
  const auto lemmas = sources.inventory.lexicon().lemmas;
  ExampleMaker maker{sources.lemmatizer};
  std::vector<inventory::TaggedSentence> sentences;
  for (std::size_t index = 0; index < lemmas.size(); index += lemmas.size() / wanted_lemmas + 1) {
    for (const auto& entry : sources.inventory.entries(lemmas[index].lemma)) {
      auto examples = maker.examples(entry, sources.recipe).usable;
      examples.push_back(definition_of(entry));
      for (auto& example : examples) {
        sentences.push_back({std::move(example.text), {{example.span, entry.sense.pos, {}, {}}}});
      }
    }
  }
  return sentences;
}

}  // namespace

fs::path TableMaker::file_of(const std::string& lemma) const {
  return cache_ /
         (hex(hash_of(lemma, inventory::hash_of_examples(sources_.corrections, lemma), sources_.held_out)) + ".h5");
}

/// Compute nodes often cannot write to the home folder. That costs time, and nothing else.
template <class Record>
void TableMaker::keep(const fs::path& file, const Record& record) {
  try {
    if (is_cache_writable_) store::write(file, record);
  } catch (const std::exception& error) {
    note(fmt::format("Sense vectors are not cached ({}). SENSEDRIFT_CACHE names another folder.", error.what()));
    is_cache_writable_ = false;
  }
}

/// It is kept by the sentences that it is learned from, so a new or edited table of senses does not repeat it.
Calibration TableMaker::learn_calibration(std::uint64_t of_encoder) {
  const auto from_dictionary =
      tagged_text_.empty() ? dictionary_sentences(sources_) : std::vector<inventory::TaggedSentence>{};
  const auto& sentences = tagged_text_.empty() ? from_dictionary : tagged_text_;
  Hasher hasher;
  hasher.add(of_encoder).add(sources_.embedder.encoder().device());
  for (const auto& sentence : sentences) {
    hasher.add(sentence.text);
    for (const auto& word : sentence.words) hasher.add(word.span.begin).add(word.span.end).add(word.pos);
  }
  const auto file = cache_.parent_path() / (hex(hasher.value()) + ".h5");
  if (auto known = store::read_if_sound<Calibration>(file)) return std::move(*known);
  note("Calibrating this model, once");
  auto learned = calibrate(sentences, sources_.embedder, sources_.recipe.standardise);
  keep(file, learned);
  return learned;
}

TableMaker::TableMaker(const std::set<std::string>& lemmas, Sources sources, std::uint64_t made_from,
                       std::uint64_t of_encoder, const fs::path& cache, std::optional<Calibration> from_corpus)
    : sources_{std::move(sources)},
      made_from_{made_from},
      cache_{cache / "senses" / hex(hash_of(made_from, sources_.embedder.encoder().device()))} {
  for (const auto& lemma : lemmas) {
    if (sources_.inventory.count_senses(lemma) == 0) continue;
    if (auto vectors = store::read_if_sound<SenseVectors>(file_of(lemma))) {
      found_[lemma] = std::move(*vectors);
    } else {
      missing_.push_back(lemma);
    }
  }
  auto known = store::read_if_sound<Calibration>(cache_ / "calibration.h5");
  if (!known || (!missing_.empty() && sources_.recipe.all_sources)) tagged_text_ = sources_.inventory.read_semcor();
  if (known) {
    calibration_ = std::move(*known);
  } else {
    calibration_ = from_corpus ? std::move(*from_corpus) : learn_calibration(of_encoder);
    if (sources_.recipe.all_sources) calibrate_definitions(calibration_, sources_);
    keep(cache_ / "calibration.h5", calibration_);
  }
  vectors_ = std::make_unique<VectorMaker>(missing_, sources_, tagged_text_, calibration_);
}

SenseTable TableMaker::encode_and_finish() {
  const auto portions = vectors_->portions();
  Progress progress{"Sense vectors", portions.size()};
  for (const auto& portion : portions) {
    vectors_->add(sources_.embedder.embed(portion));
    progress.advance();
  }
  return finish();
}

SenseTable TableMaker::finish() {
  for (std::size_t index = 0; auto& made : vectors_->finish()) {
    keep(file_of(missing_[index]), made);
    found_[missing_[index++]] = std::move(made);
  }
  SenseTable table{made_from_, made_from_, 0, sources_.recipe.all_sources ? 1 : 0, std::move(calibration_), {}};
  for (auto& entry : found_) {
    auto [senses, vectors, unusable] = std::move(entry.second);
    std::ranges::move(unusable, std::back_inserter(table.all.unusable));
    std::ranges::move(senses, std::back_inserter(table.all.senses));
    table.all.vectors.append_range(vectors);
  }
  return table;
}

}  // namespace sensedrift::senses
