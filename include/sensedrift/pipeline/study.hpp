#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "sensedrift/config/settings.hpp"
#include "sensedrift/corpus/files.hpp"
#include "sensedrift/inventory/inventory.hpp"
#include "sensedrift/ranks/placement.hpp"
#include "sensedrift/records/language.hpp"
#include "sensedrift/records/sense.hpp"
#include "sensedrift/senses/embedder.hpp"
#include "sensedrift/senses/recipe.hpp"
#include "sensedrift/senses/vectors.hpp"
#include "sensedrift/store/run_folder.hpp"
#include "sensedrift/text/lemmatizer.hpp"

namespace sensedrift::pipeline {

/// With --out set to the folder. One that is no run folder is an InputError.
config::Settings remembered_settings(const store::RunFolder& folder);

/// The settings, and all that they name. Each thing is loaded when it is first asked for, so a stage that is up to
/// date costs little, and `reduce` needs neither model nor inventory.
class Study {
 public:
  /// Benchmarks give a `loader` of their own.
  Study(config::Settings settings, ranks::Placement placement, encoder::Loader loader = encoder::load);
  Study(const Study&) = delete;
  Study& operator=(const Study&) = delete;
  ~Study() = default;

  [[nodiscard]] const config::Settings& settings() const { return settings_; }
  [[nodiscard]] const ranks::Placement& placement() const { return placement_; }
  [[nodiscard]] int threads() const;

  /// Without --out this is an InputError.
  [[nodiscard]] store::RunFolder folder() const;

  /// Makes the run folder, or checks that it is ours.
  void open_folder() const;

  /// From now on the run folder's stages take these settings unless they are given others.
  void remember_settings() const;

  /// Without --corpus this is an InputError.
  const std::vector<corpus::CorpusFile>& corpus_files();

  /// Whether the corpus is Google Books n-grams, which have no sentences to tag.
  bool has_ngrams();
  /// Whether the run takes the route through the encoder.
  bool may_tag();

  const Language& language();
  std::vector<std::filesystem::path> inventory_sources();
  const inventory::Inventory& inventory();
  const std::vector<inventory::CheckedUse>& corrections();
  const text::Lemmatizer& lemmatizer();

  /// What a space has a vector for: the word or its lemma. Any thread may ask once the lemmatizer is loaded.
  std::string unit_of(const FormCount& form);

  /// In a language without spaces, the user's compounds and targets.
  std::vector<std::string> listed_compounds();

  const std::string& model_name();

  /// Fetches it if need be.
  const std::filesystem::path& model();
  const pieces::Tokenizer& tokenizer();
  senses::Recipe recipe();
  const senses::Embedder& embedder();

  /// These three are for the --sample-model.
  const std::filesystem::path& sample_model();
  const senses::Embedder& sample_embedder();
  std::uint64_t sample_model_hash();

  /// Of the language and the inventory.
  std::uint64_t lexicon_hash();

  /// Of all that a tag depends on, besides its sentence.
  std::uint64_t tagger_hash();
  /// The same without the language and the inventory.
  std::uint64_t encoder_hash();

  /// Without an inventory this is an InputError.
  senses::Sources sources();

  SenseTable sense_table(const std::set<std::string>& lemmas) { return sense_table(lemmas, sources()); }
  SenseTable sense_table(const std::set<std::string>& lemmas, const senses::Sources& sources);

  /// Of the corpus in the run folder, and of whichever other inputs have been loaded, for the record.
  std::map<std::string, std::string> known_hashes();

 private:
  std::uint64_t model_hash();
  std::filesystem::path published_lemmas();

  config::Settings settings_;
  ranks::Placement placement_;
  encoder::Loader loader_;
  std::optional<std::vector<corpus::CorpusFile>> corpus_files_;
  std::optional<bool> has_ngrams_;
  std::optional<Language> language_;
  std::optional<inventory::Inventory> inventory_;
  std::optional<std::vector<inventory::CheckedUse>> corrections_;
  std::optional<text::Lemmatizer> lemmatizer_;
  std::optional<std::filesystem::path> model_;
  std::optional<pieces::Tokenizer> tokenizer_;
  std::optional<senses::Embedder> embedder_;
  std::optional<std::filesystem::path> sample_model_;
  std::optional<pieces::Tokenizer> sample_tokenizer_;
  std::optional<senses::Embedder> sample_embedder_;
  std::optional<std::uint64_t> lexicon_hash_;
  std::optional<std::uint64_t> model_hash_;
  std::map<std::string, std::string> hashes_;
};

}  // namespace sensedrift::pipeline
