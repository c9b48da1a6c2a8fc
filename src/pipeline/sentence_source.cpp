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
  std::vector<std::uint32_t> documents;  ///< Of each of its sections; `elsewhere` if the epoch does not have that.
};

struct Division {
  std::uint64_t text = 0;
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
        parts.push_back({shard, std::vector(shard.sections, elsewhere)});
      }
      parts.back().documents[section] = document;
    }
  }
  Division division{trends::hash_of_text(catalog.shards, frame.epoch_of)};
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

void add_sentences(const Shard& shard, const ShardPart& part, const std::vector<std::string>& units,
                   spaces::TextWriter& writer) {
  std::vector<std::uint32_t> number_of_form, numbers;
  number_of_form.reserve(units.size());
  for (const auto& unit : units) number_of_form.push_back(writer.number_of(unit));
  auto section = elsewhere;
  for (const auto& sentence : shard.sentences) {
    const auto document = part.documents.at(sentence.document);
    if (document == elsewhere) continue;
    if (std::exchange(section, sentence.document) != sentence.document) writer.begin_section(document, sentence.offset);
    numbers.clear();
    for (const auto& word : shard.words_of(sentence)) numbers.push_back(number_of_form.at(word.form));
    writer.add_sentence(numbers);
  }
}

}  // namespace

EpochSource sentence_source(Study& study, ranks::Crew& crew) {
  const auto catalog = read_corpus(study, crew, Rescan::if_files_changed, false);
  const auto division = std::make_shared<Division>(crew.from_first([&] { return divide(catalog, study.settings()); }));
  const auto prepare = [&](const std::vector<std::size_t>& /*wanted*/) {
    if (study.settings().on_lemmas) crew.world().on_each([&] { study.lemmatizer(); });
  };
  const auto read = [&study, division](std::size_t epoch, spaces::TextWriter& writer, int threads) {
    std::mutex mutex;
    const auto& parts = division->parts[epoch];
    parallel_for(parts.size(), threads, [&](std::size_t part) {
      const auto shard = store::read_or_set_aside<store::ShardWords>(study.folder().shard(parts[part].shard));
      std::vector<std::string> units;
      units.reserve(shard.forms.size());
      for (const auto& form : shard.forms) units.push_back(study.unit_of(form));
      const std::scoped_lock lock{mutex};
      add_sentences(shard, parts[part], units, writer);
    });
  };
  return {division->epochs, division->text, prepare, read};
}

}  // namespace sensedrift::pipeline
