#include <map>
#include <memory>
#include <mutex>

#include "pipeline/epoch_sources.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/parallel.hpp"
#include "sensedrift/store/records.hpp"
#include "sensedrift/trends/frame.hpp"

namespace sensedrift::pipeline {
namespace {

constexpr std::uint32_t elsewhere = 0xFFFF'FFFF;

/// What an epoch has of a shard.
struct ShardPart {
  ShardEntry shard;
  std::uint32_t row = 0;                 ///< In the catalog.
  std::vector<std::uint32_t> documents;  ///< Of each of its sections; `elsewhere` if the epoch does not have that.
};

struct Division {
  std::uint64_t text = 0;
  std::size_t shards = 0;
  std::vector<SpaceEntry> epochs;
  std::vector<std::vector<ShardPart>> parts;
};

Division divide(const Catalog& catalog, const config::Settings& settings) {
  const auto frame = trends::frames_of(catalog, trends::timeline_of(catalog, settings), settings).front();
  std::map<std::uint32_t, std::vector<ShardPart>> by_epoch;
  for (const auto& shard : catalog.shards) {
    for (std::uint32_t section = 0; section < shard.sections; ++section) {
      const auto document = catalog.sections[shard.first_section + section].document;
      if (frame.epoch_of[document] == no_epoch) continue;
      auto& parts = by_epoch[frame.epoch_of[document]];
      if (parts.empty() || parts.back().shard.id != shard.id) {
        parts.push_back({shard, static_cast<std::uint32_t>(&shard - catalog.shards.data()),
                         std::vector(shard.sections, elsewhere)});
      }
      parts.back().documents[section] = document;
    }
  }
  Division division{trends::hash_of_text(catalog.shards, frame.epoch_of), catalog.shards.size()};
  for (auto& [epoch, parts] : by_epoch) {
    Hasher hasher;
    for (const auto& part : parts) {
      hasher.add(part.shard.id);
      for (const auto document : part.documents) hasher.add(document == elsewhere);
    }
    division.epochs.push_back(SpaceEntry::of(frame.epochs[epoch], hasher.value()));
    division.parts.push_back(std::move(parts));
  }
  return division;
}

/// The writer's number for each word of the shard.
std::vector<std::uint32_t> numbers_of(const Shard& shard, const std::vector<std::string>& units,
                                      spaces::TextWriter& writer) {
  std::vector<std::uint32_t> number_of_form(units.size()), numbers(shard.words.size());
  std::ranges::transform(units, number_of_form.begin(),
                         [&](const std::string& unit) { return writer.number_of(unit); });
  std::ranges::transform(shard.words, numbers.begin(), [&](const Word& word) { return number_of_form.at(word.form); });
  return numbers;
}

/// An expression becomes one word, and the rest of it `elsewhere`.
void put_senses(std::vector<std::uint32_t>& numbers, std::span<const SenseUnits::Replacement> replacements,
                const SenseUnits& senses, spaces::TextWriter& writer) {
  for (std::uint32_t free = 0; const auto& own : replacements) {
    if (own.word < free) continue;
    free = own.word + own.words;
    for (auto word = own.word + 1; word < free; ++word) numbers.at(word) = elsewhere;
    numbers.at(own.word) = writer.number_of(senses.key_of(own));
  }
}

void add_sentences(const Shard& shard, const ShardPart& part, std::span<const std::uint32_t> all,
                   spaces::TextWriter& writer) {
  std::vector<std::uint32_t> numbers;
  auto section = elsewhere;
  for (const auto& sentence : shard.sentences) {
    const auto document = part.documents.at(sentence.document);
    if (document == elsewhere) continue;
    if (std::exchange(section, sentence.document) != sentence.document) writer.begin_section(document, sentence.offset);
    numbers.clear();
    std::ranges::remove_copy(all.subspan(sentence.first_word, sentence.words), std::back_inserter(numbers), elsewhere);
    writer.add_sentence(numbers);
  }
}

}  // namespace

EpochSource sentence_source(Study& study, ranks::Crew& crew) {
  const auto catalog = read_corpus(study, crew.world(), Rescan::if_files_changed, false);
  const auto division = std::make_shared<Division>(crew.from_first([&] { return divide(catalog, study.settings()); }));
  const auto senses = study.settings().on_senses ? std::make_shared<SenseUnits>(study, crew, catalog) : nullptr;
  for (auto& epoch : division->epochs) epoch.id = senses ? hash_of(epoch.id, senses->hash()) : epoch.id;
  const auto prepare = [&study, &crew, division, senses](const std::vector<std::size_t>& wanted) {
    if (study.settings().on_lemmas) crew.world().on_each([&] { study.lemmatizer(); });
    if (!senses || wanted.empty()) return;
    std::vector<std::vector<std::uint32_t>> epochs_of_shard(division->shards);
    for (const auto epoch : wanted) {
      for (const auto& part : division->parts[epoch]) {
        epochs_of_shard[part.row].push_back(static_cast<std::uint32_t>(epoch));
      }
    }
    senses->deal(epochs_of_shard, division->epochs.size());
  };
  const auto read = [&study, division, senses](std::size_t epoch, spaces::TextWriter& writer, int threads) {
    const auto replacements = senses ? senses->collect(epoch) : std::vector<SenseUnits::Replacement>{};
    std::mutex mutex;
    const auto& parts = division->parts[epoch];
    parallel_for(parts.size(), threads, [&](std::size_t part) {
      const auto shard = store::read_or_set_aside<store::ShardWords>(study.folder().shard(parts[part].shard));
      std::vector<std::string> units;
      units.reserve(shard.forms.size());
      for (const auto& form : shard.forms) units.push_back(study.unit_of(form));
      const std::scoped_lock lock{mutex};
      auto numbers = numbers_of(shard, units, writer);
      if (senses) {
        put_senses(numbers,
                   std::ranges::equal_range(replacements, parts[part].row, {}, &SenseUnits::Replacement::shard),
                   *senses, writer);
      }
      add_sentences(shard, parts[part], numbers, writer);
    });
  };
  return {division->epochs, division->text, prepare, read};
}

}  // namespace sensedrift::pipeline
