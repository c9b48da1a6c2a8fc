#include "sensedrift/pipeline/study.hpp"

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/config/files.hpp"
#include "sensedrift/fetch/hub.hpp"
#include "sensedrift/senses/table.hpp"

namespace sensedrift::pipeline {

Study::Study(config::Settings settings, ranks::Placement placement)
    : settings_{std::move(settings)}, placement_{std::move(placement)} {}

int Study::threads() const { return settings_.threads.value_or(static_cast<int>(placement_.cores.size())); }

store::RunFolder Study::folder() const {
  if (settings_.out.empty()) {
    throw InputError{"there is no run folder.", "Name one with --out, such as --out runs/first."};
  }
  return store::RunFolder{settings_.out};
}

void Study::open_folder() const {
  folder().check_usable();
  try {
    if (!std::filesystem::exists(folder().settings())) remember_settings();
  } catch (const std::system_error& error) {
    throw InputError{"cannot make the run folder " + settings_.out.string() + ": " + error.code().message() + ".",
                     "Give --out a place where you may write."};
  }
  folder().remove_incomplete_files();
}

void Study::remember_settings() const { config::write_values(folder().settings(), settings_.values); }

const Language& Study::language() {
  if (!language_) language_ = config::read_language(settings_.language);
  return *language_;
}

const inventory::Inventory& Study::inventory() {
  if (!inventory_) inventory_.emplace(settings_.inventory);
  return *inventory_;
}

const text::Lemmatizer& Study::lemmatizer() {
  if (!lemmatizer_) lemmatizer_.emplace(language(), inventory().lexicon());
  return *lemmatizer_;
}

const std::filesystem::path& Study::model() {
  if (!model_) model_ = fetch::model_folder(settings_.model);
  return *model_;
}

senses::Recipe Study::recipe() { return senses::recipe_for(settings_.method, encoder::read_shape(model())); }

const senses::Embedder& Study::embedder() {
  if (!embedder_) {
    embedder_.emplace(encoder::Request{model(), recipe().layers, settings_.device, settings_.precision, threads(),
                                       placement_.local_rank},
                      recipe().add_full_stops);
  }
  return *embedder_;
}

std::uint64_t Study::lexicon_hash() {
  if (!lexicon_hash_) lexicon_hash_ = hash_of(language().hash, inventory().hash());
  return *lexicon_hash_;
}

std::uint64_t Study::tagger_hash() {
  if (!tagger_hash_) {
    // The precision as it was asked for: a run may start on a GPU and end on CPUs.
    Hasher hasher;
    hasher.add(lexicon_hash()).add(recipe().hash()).add(name_of(settings_.precision));
    for (const char* name : fetch::model_files) hasher.add_file(model() / name);
    tagger_hash_ = hasher.value();
  }
  return *tagger_hash_;
}

SenseTable Study::sense_table(const std::set<std::string>& lemmas) {
  return senses::make_table(lemmas, {recipe(), inventory(), lemmatizer(), embedder()}, tagger_hash(), cache_folder());
}

}  // namespace sensedrift::pipeline
