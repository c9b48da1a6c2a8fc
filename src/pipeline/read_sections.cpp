#include <algorithm>
#include <numeric>

#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/format.h>

#include "pipeline/scan_steps.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/corpus/dates.hpp"
#include "sensedrift/corpus/reader.hpp"
#include "sensedrift/plan/shards.hpp"

namespace sensedrift::pipeline {
namespace fs = std::filesystem;
namespace {

/// Files that one thread reads in one go.
struct Batch {
  std::uint64_t key = 0;
  std::vector<corpus::CorpusFile> files;
};

std::vector<Batch> make_batches(const std::vector<corpus::CorpusFile>& files, std::uint64_t settings_hash) {
  constexpr std::uint64_t batch_bytes = std::uint64_t{2} << 20;
  constexpr std::uint64_t cost_of_opening = 4096;
  std::vector<Batch> batches;
  auto bytes = batch_bytes;
  for (const auto& file : files) {
    if (bytes >= batch_bytes) {
      batches.push_back({settings_hash, {}});
      bytes = 0;
    }
    bytes += file.size + cost_of_opening;
    batches.back().key = hash_of(batches.back().key, pack(file));
    batches.back().files.push_back(file);
  }
  return batches;
}

fs::path text_file(const ranks::Crew& crew, std::uint64_t batch) { return crew.shelf().file("text-" + hex(batch)); }
fs::path index_file(const ranks::Crew& crew, std::uint64_t batch) { return crew.shelf().file("index-" + hex(batch)); }

/// One entry of a batch's index: a document, or at the end what was left out.
struct Entry {
  Document document;
  std::vector<SectionPlace> sections;
  corpus::LeftOut left_out;
};

void read_batch(const corpus::Reader& reader, const ranks::Crew& crew, const Batch& batch) {
  write_file(index_file(crew, batch.key), [&](std::ostream& index) {
    std::ofstream text{text_file(crew, batch.key), std::ios::binary};
    Entry entry;
    std::uint64_t position = 0;
    const auto next_entry = [&](Document document) {
      const auto bytes = pack(std::exchange(entry, {std::move(document), {}, {}}));
      index << pack(std::uint64_t{bytes.size()}) << bytes;
    };
    const auto add_section = [&](const Section& section) {
      auto bytes = pack(entry.document.name());
      pack_into(bytes, section);
      entry.sections.push_back({.batch = batch.key,
                                .position = position,
                                .checksum = hash_of(bytes),
                                .text_hash = hash_of(section.text),
                                .size = static_cast<std::uint32_t>(bytes.size()),
                                .text_size = static_cast<std::uint32_t>(section.text.size()),
                                .words = plan::rough_words(section.text),
                                .is_annotated = !section.tokens.empty()});
      position += bytes.size();
      text << bytes;
      check_written(text, text_file(crew, batch.key));
    };
    auto left_out = reader.read(batch.files, {next_entry, add_section});
    entry.left_out = std::move(left_out);
    next_entry({});
    close(text, text_file(crew, batch.key));
    for (const auto& file : batch.files) corpus::check_unchanged(file);
  });
}

/// Dates the documents as they come, and numbers them.
class Cataloguer {
 public:
  Cataloguer(corpus::Dater dater, Catalog& catalog) : dater_{std::move(dater)}, catalog_{catalog} {}

  void add_index(const fs::path& file) {
    auto stream = open_input(file);
    std::string bytes;
    for (std::uint64_t size = 0; stream.read(reinterpret_cast<char*>(&size), sizeof size);) {
      bytes.resize(size);
      stream.read(bytes.data(), std::ssize(bytes));
      auto entry = unpack<Entry>(bytes);
      files_left_out_.add(entry.left_out);
      if (!entry.sections.empty() && dater_.settle(entry.document)) add(entry.document, entry.sections);
    }
  }

  std::vector<SectionPlace> finish(const config::Settings& settings) {
    files_left_out_.add(dater_.undated);
    catalog_.left_out = files_left_out_.summary();
    if (sections_.empty()) corpus::refuse_empty(settings, catalog_.left_out);
    dater_.note_unused_rows();
    for (auto& column : catalog_.metadata) column.rows.resize(catalog_.documents.size());
    std::ranges::sort(catalog_.metadata, {}, &MetadataColumn::name);
    // Of copies of one day, an annotated one stands. Then the text decides, which is the same in every format.
    std::ranges::sort(by_time_);
    std::vector<std::uint32_t> ranks(by_time_.size());
    for (std::uint32_t rank = 0; rank < ranks.size(); ++rank) ranks[std::get<3>(by_time_[rank])] = rank;
    for (auto& section : sections_) section.rank = ranks[section.document];
    return std::move(sections_);
  }

 private:
  void add(const Document& document, std::vector<SectionPlace>& sections) {
    const auto row = static_cast<std::uint32_t>(catalog_.documents.size());
    catalog_.documents.push_back({document.name(), document.date.first, document.date.last});
    for (const auto& field : document.metadata) add_field(row, field);
    by_time_.emplace_back(document.date.middle(), !sections.front().is_annotated, sections.front().text_hash, row);
    for (auto& section : sections) {
      section.document = row;
      section.year = document.date.year();
      section.key = hash_of(section.checksum, section.year);
      while (!keys_.insert(section.key).second) {
        section.key = hash_of(section.key, row);  // an archive can hold one member twice
      }
      sections_.push_back(section);
    }
  }

  void add_field(std::uint32_t row, const Field& field) {
    constexpr std::size_t most_columns = 100;
    auto& columns = catalog_.metadata;
    const auto index =
        static_cast<std::size_t>(std::ranges::find(columns, field.name, &MetadataColumn::name) - columns.begin());
    if (index == most_columns) return;
    if (index == columns.size()) {
      columns.push_back({field.name});
      codes_.emplace_back();
    }
    const auto [code, is_new] = codes_[index].try_emplace(field.value, columns[index].values.size());
    if (is_new) columns[index].values.push_back(field.value);
    columns[index].rows.resize(row + 1);
    columns[index].rows[row] = code->second;
  }

  corpus::Dater dater_;
  Catalog& catalog_;
  corpus::LeftOut files_left_out_;
  std::vector<SectionPlace> sections_;
  std::vector<std::tuple<Day, bool, std::uint64_t, std::uint32_t>> by_time_;
  std::vector<StringMap<std::uint32_t>> codes_;
  boost::unordered_flat_set<std::uint64_t> keys_;
};

}  // namespace

NamedSection SectionFiles::read(const SectionPlace& place) {
  if (!stream_.is_open() || batch_ != place.batch) stream_ = open_input(text_file(crew_, place.batch));
  batch_ = place.batch;
  const auto bytes = read_at(stream_, place.position, place.size);
  if (hash_of(bytes) == place.checksum) return unpack<NamedSection>(bytes);
  fs::remove(index_file(crew_, batch_));
  throw std::runtime_error{text_file(crew_, batch_).string() + " is damaged. Run this again, and it is made anew."};
}

std::vector<SectionPlace> read_sections(Study& study, ranks::Crew& crew, std::uint64_t settings_hash,
                                        Catalog& catalog) {
  const auto& settings = study.settings();
  corpus::Survey survey;
  const auto surroundings =
      crew.from_first([&] { return (survey = corpus::survey(study.corpus_files(), settings)).surroundings; });
  const auto batches =
      crew.from_first([&] { return make_batches(study.corpus_files(), hash_of(settings_hash, pack(surroundings))); });
  const corpus::Reader reader{settings, surroundings, study.lemmatizer()};
  crew.each("Reading", batches.size(), [&](std::size_t job) {
    const auto key = batches[job].key;
    if (!fs::exists(index_file(crew, key)) || !fs::exists(text_file(crew, key))) read_batch(reader, crew, batches[job]);
  });
  return crew.from_first([&] {
    Cataloguer cataloguer{{settings, study.language().code, std::move(survey.metadata)}, catalog};
    for (const auto& batch : batches) cataloguer.add_index(index_file(crew, batch.key));
    return cataloguer.finish(settings);
  });
}

}  // namespace sensedrift::pipeline
