#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "pipeline/epoch_sources.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/parallel.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/stop.hpp"
#include "sensedrift/spaces/embedding.hpp"
#include "sensedrift/store/records.hpp"
#include "sensedrift/store/spaces.hpp"

namespace sensedrift::pipeline {
namespace fs = std::filesystem;
namespace {

/// Of all that may bear on the spaces, as far as can be told without the corpus.
std::uint64_t settings_hash(const Study& study) {
  const auto& values = study.settings().values;
  Hasher hasher;
  for (const auto& option : config::options()) {
    if (option.scope == config::Scope::tagging || option.scope == config::Scope::spaces) {
      hasher.add(values[option.name]);
    }
  }
  for (const char* name : config::epoch_options) hasher.add(values[name]);
  const auto catalog = store::read_if_sound<Catalog>(study.folder().catalog()).value_or(Catalog{});
  return hasher.add(values["where"]).add(catalog.made_from).add(catalog.files_hash).value();
}

bool has_current_spaces(const Study& study) {
  const auto folder = study.folder();
  const auto list = store::if_sound(folder.space_list(), store::read_space_list);
  return list && list->made_from == settings_hash(study) &&
         std::ranges::all_of(list->spaces, [&](const SpaceEntry& entry) { return fs::exists(folder.space(entry.id)); });
}

/// The content words with the highest mean share of an epoch.
std::vector<std::string> common_contexts(Study& study, ranks::Crew& crew, const EpochSource& source) {
  struct WordShare {
    std::string word;
    double share = 0;
  };
  std::map<std::string, double> sums;
  const auto shares_in = [&](std::size_t epoch) {
    const auto text = text_of(study, source, epoch, 1);
    std::vector<WordShare> shares;
    shares.reserve(text.words.size());
    for (std::size_t row = 0; row < text.words.size(); ++row) {
      shares.push_back({text.words[row], static_cast<double>(text.counts[row]) / source.epochs[epoch].words});
    }
    return shares;
  };
  crew.gather("Counting words", source.epochs.size(), shares_in, [&](std::size_t /*epoch*/, const auto& shares) {
    for (const auto& [word, share] : shares) sums[word] += share;
  });
  return crew.from_first([&] {
    std::vector<std::string> words;
    for (const auto& [word, sum] : sums) {
      if (!study.language().function_words.contains(word)) words.push_back(word);
    }
    if (words.empty()) throw InputError{"the corpus has no words to count as contexts.", "Lower --min-count."};
    std::ranges::stable_sort(words, std::greater{}, [&](const std::string& word) { return sums.at(word); });
    words.resize(std::min(words.size(), static_cast<std::size_t>(study.settings().dimensions)));
    return words;
  });
}

spaces::Recipe recipe_for(const config::Settings& settings, std::size_t epochs) {
  const spaces::Training training{settings.vectors == config::Vectors::cbow,
                                  settings.window,
                                  settings.negatives,
                                  settings.passes,
                                  settings.subsample,
                                  static_cast<std::uint64_t>(settings.seed)};
  return {training,
          settings.dimensions,
          settings.seeds,
          epochs > 1,
          settings.starts_from_previous,
          {},
          settings.vectors == config::Vectors::thesaurus};
}

class Embedding {
 public:
  Embedding(Study& study, ranks::Crew& crew, EpochSource source)
      : study_{study},
        crew_{crew},
        source_{std::move(source)},
        recipe_{recipe_for(study.settings(), source_.epochs.size())} {}

  SpaceList run() {
    const auto& settings = study_.settings();
    std::vector<std::size_t> all(source_.epochs.size());
    std::ranges::iota(all, 0);
    const bool counts = settings.vectors == config::Vectors::cooccurrence;
    if (counts) {
      source_.prepare(all);
      recipe_.contexts = common_contexts(study_, crew_, source_);
    }
    list_ = crew_.from_first([&] { return planned(); });
    const auto missing = crew_.from_first([&] {
      std::erase_if(all, [&](std::size_t epoch) { return fs::exists(file_of(epoch)); });
      if (!recipe_.is_continued) {
        std::ranges::stable_sort(all, std::greater{}, [&](std::size_t epoch) { return list_.spaces[epoch].words; });
      }
      return all;
    });
    if (!counts) source_.prepare(missing);
    if (!missing.empty()) make_all(missing);
    return list_;
  }

 private:
  SpaceList planned() {
    const auto& settings = study_.settings();
    const auto common = hash_of(recipe_.hash(), settings.min_count, settings.vocabulary,
                                settings.on_lemmas ? study_.lexicon_hash() : 0);
    SpaceList list{0, 0, source_.text, recipe_.shares_frame() ? 1 : 0, source_.epochs};
    for (std::uint64_t previous = 0; auto& entry : list.spaces) {
      entry.id = hash_of(common, entry.id, entry.first_day, previous);
      if (recipe_.is_continued) previous = entry.id;
    }
    return list;
  }

  [[nodiscard]] fs::path file_of(std::size_t epoch) const { return study_.folder().space(list_.spaces[epoch].id); }

  void make(std::size_t epoch, int threads, const std::function<void(std::uint64_t)>& advance) const {
    Space previous;
    for (auto earlier = epoch; recipe_.is_continued && earlier > 0 && previous.words.empty();) {
      previous = store::read_space(file_of(--earlier));
    }
    auto recipe = recipe_;
    // Epochs that drew the same numbers would be more alike than the halves by which their noise is measured.
    recipe.training.seed = hash_of(recipe.training.seed, list_.spaces[epoch].first_day);
    const spaces::Observers observers{advance, &crew_.shelf(), hex(list_.spaces[epoch].id),
                                      study_.settings().save_every};
    auto space = spaces::make_space(text_of(study_, source_, epoch, threads), recipe, &previous, threads, observers);
    space.made_from = list_.spaces[epoch].id;
    store::write_space(file_of(epoch), space);
    crew_.shelf().clear(observers.name);
  }

  void make_all(const std::vector<std::size_t>& epochs) const {
    const Stopwatch clock;
    auto& world = crew_.world();
    const auto words_of = [&](std::size_t job) { return static_cast<std::uint64_t>(list_.spaces[epochs[job]].words); };
    const auto readings = static_cast<std::uint64_t>(recipe_.readings());
    std::uint64_t words = 0;
    for (std::size_t job = 0; job < epochs.size(); ++job) words += words_of(job);
    // A rank with more threads than one epoch can use takes several at once.
    const auto at_once = crew_.from_first([&] {
      return recipe_.is_continued ? epochs.size()
                                  : static_cast<std::size_t>(std::max(study_.threads() / recipe_.most_threads(), 1));
    });
    {
      Progress progress{"Training spaces", words * readings};
      const auto jobs_in = [&](std::size_t group) { return std::min(at_once, epochs.size() - group * at_once); };
      const auto advance = [&](std::uint64_t read) { progress.advance(world.size() == 1 ? read : 0); };
      const auto work = [&](std::size_t group) {
        const int side_by_side =
            recipe_.is_continued ? 1 : std::min(static_cast<int>(jobs_in(group)), study_.threads());
        parallel_for(jobs_in(group), side_by_side, [&](std::size_t job) {
          check_stop();
          make(epochs[group * at_once + job], study_.threads() / side_by_side, advance);
        });
      };
      world.share_out((epochs.size() + at_once - 1) / at_once, work, [&](std::size_t group) {
        for (std::size_t job = 0; job < jobs_in(group) && world.size() > 1; ++job) {
          progress.advance(words_of(group * at_once + job) * readings);
        }
      });
    }
    if (!world.is_first()) return;
    const auto speed = static_cast<std::uint64_t>(static_cast<double>(words * readings) / clock.seconds());
    note(fmt::format("Spaces: {} of {}, in {}{}", count_of(epochs.size(), "epoch"), count_of(words, "word"),
                     format_duration(clock.seconds()),
                     readings == 0 ? "" : fmt::format(", at {} words a second", with_commas(speed))));
  }

  Study& study_;
  ranks::Crew& crew_;
  EpochSource source_;
  spaces::Recipe recipe_;
  SpaceList list_;
};

}  // namespace

spaces::EpochText text_of(const Study& study, const EpochSource& source, std::size_t epoch, int threads) {
  spaces::TextWriter writer{Shelf{study.folder().scratch()}.file("epoch")};
  source.read(epoch, writer, threads);
  return std::move(writer).finish(static_cast<std::uint64_t>(study.settings().min_count),
                                  static_cast<std::size_t>(study.settings().vocabulary));
}

InputError too_little_text(const config::Settings& settings) {
  return {fmt::format("no epoch has ten words with {} each.",
                      count_of(static_cast<std::uint64_t>(settings.min_count), "use")),
          "A space needs some 250,000 words of text. Give longer epochs, or a lower --min-count."};
}

bool embed(Study& study, ranks::World& world) {
  const auto& settings = study.settings();
  const auto folder = study.folder();
  if (!settings.has_spaces()) throw InputError{"--vectors is none.", "Give --vectors skipgram, or --spaces."};
  if (!settings.spaces.empty() && !settings.where.empty()) {
    throw InputError{"--where cannot choose among the documents of spaces that were trained elsewhere.",
                     "Give --where none, or --spaces none."};
  }
  ranks::Crew crew{world, study.threads(), folder.scratch("embed")};
  const auto source = settings.spaces.empty() ? settings.corpus : settings.spaces;
  if (crew.from_first([&] { return !fs::exists(source) && has_current_spaces(study); })) return true;
  const auto text = [&] {
    if (!crew.from_first([&] { return study.has_ngrams(); })) return sentence_source(study, crew);
    if (settings.on_senses) throw InputError{"n-grams are not tagged, so they have no senses.", "Give --units words."};
    return ngram_source(study, crew);
  };
  auto list = settings.spaces.empty() ? Embedding{study, crew, text()}.run() : import_spaces(study, crew);
  crew.clear();
  return crew.from_first([&] {
    const auto is_empty = [&](const SpaceEntry& entry) {
      return store::read_space(folder.space(entry.id), 1).words.empty();
    };
    if (std::ranges::all_of(list.spaces, is_empty)) return false;
    for (const auto& entry : list.spaces) list.id = hash_of(list.id, entry.id, entry.name);
    list.made_from = settings_hash(study);
    store::write_space_list(folder.space_list(), list);
    study.remember_settings();
    return true;
  });
}

}  // namespace sensedrift::pipeline
