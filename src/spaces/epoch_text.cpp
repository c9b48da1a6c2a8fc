#include "sensedrift/spaces/epoch_text.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "sensedrift/base/hash.hpp"
#include "sensedrift/records/space.hpp"

namespace sensedrift::spaces {
namespace {

constexpr std::uint32_t passage_words = 400;

constexpr std::uint32_t too_rare = EpochText::sentence_end - 1;

std::streamsize bytes_of(std::size_t numbers) { return static_cast<std::streamsize>(numbers * sizeof(std::uint32_t)); }

void write_numbers(std::ofstream& stream, std::span<const std::uint32_t> numbers) {
  stream.write(reinterpret_cast<const char*>(numbers.data()), bytes_of(numbers.size()));
}

/// As many as `numbers` has room for.
void read_numbers(std::ifstream& stream, const AtomicFile& file, std::uint64_t position,
                  std::span<std::uint32_t> numbers) {
  if (stream.seekg(bytes_of(position)).read(reinterpret_cast<char*>(numbers.data()), bytes_of(numbers.size()))) return;
  throw std::runtime_error{file.temporary().string() + " was cut short"};
}

}  // namespace

void EpochText::write(std::span<const std::uint32_t> rows) const {
  std::ofstream stream{file->temporary(), std::ios::binary};
  write_numbers(stream, rows);
  close(stream, file->temporary());
}

std::uint64_t words_in(std::span<const Passage> passages) {
  std::uint64_t words = 0;
  for (const auto& passage : passages) words += passage.words;
  return words;
}

std::array<std::vector<Passage>, 2> halves_of(std::vector<Passage> passages, std::uint64_t seed) {
  for (auto& passage : passages) passage.document = hash_of(seed, passage.document);
  std::ranges::sort(passages, {}, [](const Passage& own) { return std::tie(own.document, own.offset, own.hash); });
  const auto total = words_in(passages);
  std::array<std::vector<Passage>, 2> halves;
  for (std::uint64_t before = 0; const auto& passage : passages) {
    halves.at(2 * before + passage.words > total ? 1 : 0).push_back(passage);
    before += passage.words;
  }
  return halves;
}

TextWriter::TextWriter(const std::filesystem::path& file)
    : name_{file}, file_{file}, stream_{file_.temporary(), std::ios::binary} {}

std::uint32_t TextWriter::number_of(std::string_view word) {
  const auto [entry, is_new] = numbers_.try_emplace(word, static_cast<std::uint32_t>(counts_.size()));
  if (is_new) counts_.push_back(0);
  return entry->second;
}

void TextWriter::begin_section(std::uint64_t document, std::uint64_t offset) {
  sections_.push_back({document, offset, sections_.empty() ? 0 : sections_.back().position + sections_.back().size});
}

void TextWriter::add_sentence(std::span<const std::uint32_t> numbers) {
  for (const auto number : numbers) ++counts_[number];
  write_numbers(stream_, numbers);
  write_numbers(stream_, {&EpochText::sentence_end, 1});
  sections_.back().size += numbers.size() + 1;
}

/// They are cut from whole documents, since where a section ends depends on the corpus's format.
void TextWriter::write_passages(EpochText& text, std::span<const std::uint32_t> row_of) {
  std::ranges::sort(sections_, {}, [](const Section& own) { return std::tie(own.document, own.offset); });
  auto in = open_input(file_.temporary());
  std::ofstream out{text.file->temporary(), std::ios::binary};
  boost::unordered_flat_map<std::uint64_t, std::uint64_t> contents;
  std::vector<std::uint32_t> numbers, rows;
  Passage open;
  const auto end_passage = [&] {
    if (rows.empty()) return;
    write_numbers(out, rows);
    open.size = static_cast<std::uint32_t>(rows.size());
    open.hash = hash_of(open.words,
                        std::string_view{reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(rows[0])});
    contents[open.document] += open.hash;
    text.passages.push_back(open);
    open = {.document = open.document, .offset = open.offset + 1, .position = open.position + open.size};
    rows.clear();
  };
  for (const auto& section : sections_) {
    if (section.document != open.document) {
      end_passage();
      open = {.document = section.document, .position = open.position};
    }
    numbers.resize(section.size);
    read_numbers(in, file_, section.position, numbers);
    for (const auto number : numbers) {
      const bool is_end = number == EpochText::sentence_end;
      if (is_end || row_of[number] != too_rare) rows.push_back(is_end ? number : row_of[number]);
      if (!is_end) ++open.words;
      if (is_end && open.words >= passage_words) end_passage();
    }
  }
  end_passage();
  close(out, text.file->temporary());
  for (auto& passage : text.passages) passage.document = contents[passage.document];
}

EpochText TextWriter::finish(std::uint64_t fewest_uses, std::size_t most_words) && {
  close(stream_, file_.temporary());
  std::vector<std::pair<std::string_view, std::uint32_t>> kept;
  for (const auto& [word, number] : numbers_) {
    if (counts_[number] >= fewest_uses && word.size() <= longest_word) kept.emplace_back(word, number);
  }
  std::ranges::sort(kept, {}, [&](const auto& own) { return std::pair{~counts_[own.second], own.first}; });
  kept.resize(std::min(kept.size(), most_words));
  EpochText text{std::make_unique<AtomicFile>(name_)};
  std::vector<std::uint32_t> row_of(counts_.size(), too_rare);
  for (const auto& [word, number] : kept) {
    row_of[number] = static_cast<std::uint32_t>(text.words.size());
    text.words.emplace_back(word);
    text.counts.push_back(counts_[number]);
  }
  write_passages(text, row_of);
  return text;
}

PassageReader::PassageReader(const EpochText& text) : text_{text} {
  stream_.rdbuf()->pubsetbuf(nullptr, 0);  // the next passage lies elsewhere
  stream_.open(text.file->temporary(), std::ios::binary);
}

std::span<const std::uint32_t> PassageReader::read(const Passage& passage) {
  rows_.resize(passage.size);
  read_numbers(stream_, *text_.file, passage.position, rows_);
  return rows_;
}

}  // namespace sensedrift::spaces
