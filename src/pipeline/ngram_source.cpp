#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <memory>
#include <ranges>

#include <fmt/format.h>

#include "pipeline/epoch_sources.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/corpus/ngrams.hpp"
#include "sensedrift/store/records.hpp"
#include "sensedrift/store/spill.hpp"
#include "sensedrift/trends/frame.hpp"

namespace sensedrift::pipeline {
namespace fs = std::filesystem;
namespace {

/// Raise it when the same files give other text.
constexpr int revision = 1;

/// A document for each year, with the words of all its n-grams.
Catalog count_years(Study& study, ranks::Crew& crew, const std::vector<corpus::CorpusFile>& files) {
  const auto made_from = hash_of(revision, "n-grams");
  const auto files_hash = corpus::hash_of_files(files);
  auto catalog = crew.from_first([&] {
    const auto old = store::read_if_sound<Catalog>(study.folder().catalog()).value_or(Catalog{});
    if (!old.shards.empty()) {
      throw InputError{study.folder().root().string() + " holds the run of a corpus of texts.",
                       "Give --out a new folder."};
    }
    return old;
  });
  if (catalog.made_from == made_from && catalog.files_hash == files_hash) return catalog;
  using Years = std::vector<double>;
  constexpr std::size_t years = 3000;
  const auto count = [&](std::size_t file) {
    Years words(years);
    corpus::read_ngrams(files[file], [&](std::string_view, auto own, auto counts) {
      for (const auto& [year, times] : counts) {
        words.at(static_cast<std::size_t>(year)) += static_cast<double>(times * own.size());
      }
    });
    return words;
  };
  Years words(years);
  crew.resuming([&] { return files_hash; })
      .gather("Counting n-grams", files.size(), count, [&](std::size_t /*file*/, const Years& own) {
        std::ranges::transform(words, own, words.begin(), std::plus{});
      });
  return crew.from_first([&] {
    catalog = {made_from, files_hash};
    for (int year = 0; const auto own : words) {
      const auto date = Date::years(year, year);
      if (own > 0) {
        catalog.documents.push_back({std::to_string(year), date.first, date.last, static_cast<std::uint64_t>(own)});
      }
      ++year;
    }
    if (catalog.documents.empty()) {
      throw InputError{study.settings().corpus.string() + " has no n-gram of two words or more.",
                       "Single words have no context. Give the files of 5-grams."};
    }
    store::write(study.folder().catalog(), catalog);
    return catalog;
  });
}

/// An n-gram in one year, as it waits in a scratch file.
struct Drawn {
  std::uint64_t hash = 0;
  std::uint64_t copies = 0;
  std::vector<std::string> units;
};

struct Copy {
  std::uint64_t lot = 0;
  std::array<std::uint32_t, corpus::longest_ngram> numbers{};
  std::uint32_t size = 0;
};

class Ngrams {
 public:
  Ngrams(Study& study, ranks::Crew& crew)
      : study_{study}, crew_{crew}, files_{crew.from_first([&] { return study.corpus_files(); })} {
    const auto catalog = count_years(study, crew, files_);
    crew.world().on_each([&] {
      const auto& settings = study.settings();
      const auto frame = trends::frames_of(catalog, trends::timeline_of(catalog, settings), settings).front();
      auto last = no_epoch;
      for (std::size_t document = 0; document < catalog.documents.size(); ++document) {
        const auto epoch = frame.epoch_of[document];
        if (epoch == no_epoch) continue;
        if (std::exchange(last, epoch) != epoch) add_epoch(frame.epochs[epoch], catalog.files_hash);
        epoch_of_year_[catalog.documents[document].date().year()] = epochs.size() - 1;
      }
    });
  }

  void prepare(const std::vector<std::size_t>& wanted) {
    if (wanted.empty()) return;
    crew_.world().on_each([&] { study_.lemmatizer(); });
    const auto sizes_of = [&](std::size_t file) {
      std::vector<std::uintmax_t> sizes(epochs.size());
      std::error_code is_missing;
      for (const auto epoch : wanted) sizes[epoch] = fs::file_size(part(file, epoch), is_missing);
      return sizes;
    };
    const auto work = [&](std::size_t file) {
      draw(file, wanted);
      return sizes_of(file);
    };
    // What an earlier job drew may have been cut short by the death of its node.
    const auto check = [&](std::size_t file, const std::vector<std::uintmax_t>& drawn) {
      const auto sizes = sizes_of(file);
      if (std::ranges::all_of(wanted, [&](std::size_t epoch) { return sizes[epoch] == drawn[epoch]; })) return;
      crew_.shelf().clear();
      throw std::runtime_error{
          "the n-grams that an earlier job drew are damaged. Run this again, and they are drawn anew."};
    };
    const auto key = [&] {
      return hash_of(epochs | std::views::transform(&SpaceEntry::id), study_.settings().on_lemmas);
    };
    crew_.resuming(key).gather("Reading n-grams", files_.size(), work, check);
  }

  /// The files are in the order of the alphabet, so the copies are shuffled on disk.
  void read(std::size_t epoch, spaces::TextWriter& writer) const {
    constexpr double bucket_words = 1e7;
    std::deque<store::Spill<Copy>> buckets;
    while (static_cast<double>(buckets.size()) * bucket_words <= epochs[epoch].words) {
      buckets.emplace_back(crew_.shelf().folder());
    }
    for (std::size_t file = 0; file < files_.size(); ++file) {
      if (fs::file_size(part(file, epoch)) == 0) continue;
      const MappedFile mapped{part(file, epoch)};
      Drawn drawn;
      for (auto bytes = mapped.bytes(); !bytes.empty();) {
        unpack_from(bytes, drawn);
        Copy copy;
        for (const auto& unit : drawn.units) copy.numbers.at(copy.size++) = writer.number_of(unit);
        for (std::uint64_t number = 0; number < drawn.copies; ++number) {
          copy.lot = hash_of(drawn.hash, number);
          buckets[copy.lot % buckets.size()].add(copy);
        }
      }
    }
    for (std::uint64_t number = 0; const auto& bucket : buckets) {
      std::vector<Copy> copies;
      bucket.for_each([&](const Copy& copy) { copies.push_back(copy); });
      std::ranges::sort(copies, {}, &Copy::lot);
      writer.begin_section(number++, 0);
      for (const auto& copy : copies) writer.add_sentence(std::span{copy.numbers}.first(copy.size));
    }
  }

  std::vector<SpaceEntry> epochs;

 private:
  void add_epoch(Epoch epoch, std::uint64_t files_hash) {
    rates_.push_back(std::min(1e6 * study_.settings().ngram_words / epoch.words, 1.0));
    epoch.words = std::round(epoch.words * rates_.back());
    epochs.push_back(
        SpaceEntry::of(epoch, hash_of(revision, files_hash, study_.lexicon_hash(), epoch.last_day, rates_.back())));
  }

  [[nodiscard]] fs::path part(std::size_t file, std::size_t epoch) const {
    return crew_.shelf().file(fmt::format("ngrams-{}-{}-{}", file, hex(epochs[epoch].id), study_.settings().on_lemmas));
  }

  void draw(std::size_t file, const std::vector<std::size_t>& wanted) const {
    constexpr std::size_t buffered = std::size_t{1} << 16;
    std::map<std::size_t, std::string> parts;
    // Opened each time, because epochs times threads may be more than a process may have open files.
    const auto flush = [&](std::size_t epoch, std::ios::openmode mode) {
      std::ofstream stream{part(file, epoch), std::ios::binary | mode};
      stream << std::exchange(parts[epoch], {});
      close(stream, part(file, epoch));
    };
    for (const auto epoch : wanted) flush(epoch, std::ios::trunc);
    StringMap<std::string> units;
    const auto unit_of = [&](std::string_view word) {
      const auto [entry, is_new] = units.try_emplace(word);
      if (is_new) entry->second = study_.unit_of({study_.lemmatizer().speller().standard(word)});
      return entry->second;
    };
    corpus::read_ngrams(files_[file], [&](std::string_view ngram, auto words, auto counts) {
      Drawn drawn;
      for (const auto& [year, count] : counts) {
        const auto epoch = epoch_of_year_.find(year);
        if (epoch == epoch_of_year_.end() || !parts.contains(epoch->second)) continue;
        drawn.hash = hash_of(ngram, year);
        const double chance = std::ldexp(static_cast<double>(drawn.hash >> 11), -53);
        drawn.copies = static_cast<std::uint64_t>(static_cast<double>(count) * rates_[epoch->second] + chance);
        if (drawn.copies == 0) continue;
        if (drawn.units.empty()) std::ranges::transform(words, std::back_inserter(drawn.units), unit_of);
        pack_into(parts[epoch->second], drawn);
        if (parts[epoch->second].size() > buffered) flush(epoch->second, std::ios::app);
      }
    });
    for (const auto epoch : wanted) flush(epoch, std::ios::app);
  }

  Study& study_;
  ranks::Crew& crew_;
  std::vector<corpus::CorpusFile> files_;
  std::map<int, std::size_t> epoch_of_year_;
  std::vector<double> rates_;  ///< The share of each epoch's n-grams that is drawn.
};

}  // namespace

EpochSource ngram_source(Study& study, ranks::Crew& crew) {
  const auto ngrams = std::make_shared<Ngrams>(study, crew);
  return {ngrams->epochs, 0, [ngrams](const auto& wanted) { ngrams->prepare(wanted); },
          [ngrams](std::size_t epoch, spaces::TextWriter& writer, int /*threads*/) { ngrams->read(epoch, writer); }};
}

}  // namespace sensedrift::pipeline
