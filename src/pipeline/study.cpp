#include "sensedrift/pipeline/study.hpp"

#include <system_error>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/config/files.hpp"
#include "sensedrift/config/language_file.hpp"
#include "sensedrift/config/word_list.hpp"
#include "sensedrift/corpus/ngrams.hpp"
#include "sensedrift/fetch/hub.hpp"
#include "sensedrift/senses/table.hpp"
#include "sensedrift/store/records.hpp"

namespace sensedrift::pipeline {
namespace fs = std::filesystem;

namespace {

fs::path installed_inventory() { return data_folder() / "inventory"; }

std::uint64_t hash_of_model(const fs::path& folder) {
  Hasher hasher;
  for (const char* name : fetch::model_files) hasher.add_file(folder / name);
  return hasher.value();
}

}  // namespace

config::Settings remembered_settings(const store::RunFolder& folder) {
  if (!fs::exists(folder.settings())) {
    throw InputError{folder.root().string() + " is no run folder.", "Name the folder that --out named."};
  }
  auto values = config::read_values(folder.settings());
  values.set("out", folder.root(), {});
  return config::Settings{values};
}

Study::Study(config::Settings settings, ranks::Placement placement, encoder::Loader loader)
    : settings_{std::move(settings)}, placement_{std::move(placement)}, loader_{std::move(loader)} {}

int Study::threads() const { return settings_.threads.value_or(static_cast<int>(placement_.cores.size())); }

store::RunFolder Study::folder() const {
  if (settings_.out.empty()) {
    throw InputError{"there is no run folder.", "Name one with --out, such as --out runs/first."};
  }
  return store::RunFolder{settings_.out};
}

void Study::open_folder() const {
  if (settings_.corpus == settings_.out) {
    throw InputError{"--out is the corpus itself.", "Give --out a folder of its own."};
  }
  folder().check_usable();
  try {
    if (!fs::exists(folder().settings())) remember_settings();
  } catch (const std::system_error& error) {
    throw InputError{"cannot make the run folder " + settings_.out.string() + ": " + error.code().message() + ".",
                     "Give --out a place where you may write."};
  }
}

void Study::remember_settings() const { config::write_values(folder().settings(), settings_.values); }

const std::vector<corpus::CorpusFile>& Study::corpus_files() {
  if (settings_.corpus.empty()) throw InputError{"there is no corpus.", "Name a folder or an archive with --corpus."};
  if (!corpus_files_) corpus_files_ = corpus::list_files(settings_.corpus, store::RunFolder::marker);
  return *corpus_files_;
}

bool Study::has_ngrams() {
  if (settings_.format != config::Format::automatic) return settings_.format == config::Format::ngrams;
  if (!has_ngrams_) has_ngrams_ = fs::exists(settings_.corpus) && corpus::are_ngrams(corpus_files());
  return *has_ngrams_;
}

bool Study::may_tag() {
  return settings_.induce != config::Induce::thesaurus && (settings_.spaces.empty() || !settings_.corpus.empty()) &&
         !has_ngrams();
}

const Language& Study::language() {
  if (!language_) language_ = config::read_language(settings_);
  return *language_;
}

std::vector<fs::path> Study::inventory_sources() {
  std::vector<fs::path> sources;
  if (settings_.inventories.empty() && language().has_wordnet) sources.push_back(installed_inventory());
  for (const auto& name : settings_.inventories) {
    if (!settings_.out.empty() && name == folder().induced()) {
      throw InputError{name + " is written anew by this run.", "Copy it out of the run folder, and name the copy."};
    }
    if (name != "none") sources.push_back(name == "wordnet" ? installed_inventory() : fs::path{name});
  }
  return sources;
}

const inventory::Inventory& Study::inventory() {
  if (!inventory_) inventory_.emplace(inventory_sources(), language(), installed_inventory());
  return *inventory_;
}

const std::vector<inventory::CheckedUse>& Study::corrections() {
  if (!corrections_) {
    corrections_ = settings_.corrections.empty() ? std::vector<inventory::CheckedUse>{}
                                                 : inventory::read_checked_uses(settings_.corrections);
  }
  return *corrections_;
}

/// English has none of its own, unless there is no inventory to find lemmas in.
fs::path Study::published_lemmas() {
  const auto name = language().has_wordnet && inventory().is_empty() ? language().code : language().lemmas;
  const auto file = data_folder() / "lemmas" / (name + ".plzma");
  return !name.empty() && fs::exists(file) ? file : fs::path{};
}

const text::Lemmatizer& Study::lemmatizer() {
  if (!lemmatizer_) {
    text::LemmaTables tables;
    if (!settings_.lemmas.empty()) {
      tables.users = text::LemmaTable::from_table(settings_.lemmas, text::Speller{language()});
    }
    if (const auto file = published_lemmas(); !file.empty()) {
      tables.published = text::LemmaTable::from_simplemma(file, text::Speller{language()});
    }
    lemmatizer_.emplace(language(), inventory().lexicon(), std::move(tables));
  }
  return *lemmatizer_;
}

std::string Study::unit_of(const FormCount& form) {
  return settings_.on_lemmas ? lemmatizer().likeliest_lemma(form) : form.form;
}

std::vector<std::string> Study::listed_compounds() {
  if (language().spaces) return {};
  auto words = settings_.words;
  if (!settings_.compounds.empty()) {
    std::ranges::copy(config::read_word_list(settings_.compounds), std::back_inserter(words));
  }
  for (auto& word : words) word = lemmatizer().speller().standard(word);
  return words;
}

const std::string& Study::model_name() { return settings_.model.empty() ? language().model : settings_.model; }

const fs::path& Study::model() {
  if (!model_) model_ = fetch::model_folder(model_name(), encoder::read_shape);
  return *model_;
}

const pieces::Tokenizer& Study::tokenizer() {
  if (!tokenizer_) tokenizer_.emplace(model() / "tokenizer.json");
  return *tokenizer_;
}

senses::Recipe Study::recipe() {
  return senses::recipe_for(settings_.method, encoder::read_shape(model()), settings_.layers);
}

const senses::Embedder& Study::embedder() {
  if (!embedder_) {
    embedder_.emplace(encoder::Request{model(), recipe().layers, settings_.device, settings_.precision, threads(),
                                       placement_.local_rank},
                      tokenizer(), recipe().add_full_stops, loader_);
  }
  return *embedder_;
}

const fs::path& Study::sample_model() {
  if (!sample_model_) sample_model_ = fetch::model_folder(settings_.sample_model, encoder::read_shape);
  return *sample_model_;
}

const senses::Embedder& Study::sample_embedder() {
  if (!sample_embedder_) {
    const auto last = static_cast<int>(encoder::read_shape(sample_model()).layers);
    sample_embedder_.emplace(
        encoder::Request{
            sample_model(), {last, last}, settings_.device, settings_.precision, threads(), placement_.local_rank},
        sample_tokenizer_.emplace(sample_model() / "tokenizer.json"), false, loader_);
  }
  return *sample_embedder_;
}

std::uint64_t Study::sample_model_hash() {
  const auto hash = hash_of_model(sample_model());
  hashes_["sample-model"] = hex(hash);
  return hash_of(hash, name_of(settings_.precision));
}

std::uint64_t Study::lexicon_hash() {
  if (!lexicon_hash_) {
    Hasher hasher;
    hasher.add(language().hash).add(inventory().hash());
    for (const auto& file : {settings_.lemmas, published_lemmas()}) {
      if (!file.empty()) hasher.add_file(file);
    }
    hashes_["inventory"] = hex(inventory().hash());
    hashes_["language"] = hex(language().hash);
    hashes_["lexicon"] = hex(hasher.value());
    lexicon_hash_ = hasher.value();
  }
  return *lexicon_hash_;
}

std::uint64_t Study::model_hash() {
  if (!model_hash_) model_hash_ = hash_of_model(model());
  hashes_["model"] = hex(*model_hash_);
  return *model_hash_;
}

// The precision as it was asked for: a run may start on a GPU and end on CPUs.
std::uint64_t Study::tagger_hash() {
  return hash_of(lexicon_hash(), recipe().hash(), name_of(settings_.precision), model_hash());
}

std::uint64_t Study::encoder_hash() { return hash_of(recipe().hash(), name_of(settings_.precision), model_hash()); }

senses::Sources Study::sources() {
  if (inventory().is_empty()) {
    throw InputError{fmt::format("there is no inventory of senses for the language {}.", language().code),
                     "Name one with --inventory."};
  }
  return {recipe(), inventory(), lemmatizer(), embedder(), corrections()};
}

SenseTable Study::sense_table(const std::set<std::string>& lemmas, const senses::Sources& sources) {
  return senses::TableMaker{lemmas, sources, tagger_hash(), encoder_hash(), cache_folder()}.encode_and_finish();
}

std::map<std::string, std::string> Study::known_hashes() {
  const auto catalog = store::read_if_sound<Catalog>(folder().catalog());
  if (!catalog) return hashes_;
  // By content, so that it is the same wherever the files lie. N-grams have no sections, and only their years count.
  std::vector<std::uint64_t> parts(catalog->sections.size());
  std::ranges::transform(catalog->sections, parts.begin(), &SectionEntry::key);
  for (const auto& own : catalog->documents) parts.push_back(hash_of(own.name, own.first_day, own.last_day, own.words));
  std::ranges::sort(parts);
  hashes_["corpus"] = hex(hash_of(parts));
  return hashes_;
}

}  // namespace sensedrift::pipeline
