#include "sensedrift/spaces/epoch_text.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "sensedrift/base/hash.hpp"

namespace sensedrift::spaces {
namespace {

constexpr std::uint32_t passage_words = 400;

/// Such a word is an address or a code, and every row of a stored vocabulary is as wide as the widest.
constexpr std::size_t longest_word = 100;

std::streamsize bytes_of(std::size_t numbers) { return static_cast<std::streamsize>(numbers * sizeof(std::uint32_t)); }

}  // namespace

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
    : text_{std::make_unique<AtomicFile>(file)}, stream_{text_.file->temporary(), std::ios::binary} {}

std::uint32_t TextWriter::number_of(std::string_view word) {
  const auto [entry, is_new] = numbers_.try_emplace(word, static_cast<std::uint32_t>(entries_.size()));
  if (is_new) entries_.push_back({hash_of(word)});
  return entry->second;
}

void TextWriter::begin_section(std::uint64_t document, std::uint64_t offset) {
  end_passage();
  open_.document = document;
  open_.offset = offset;
}

void TextWriter::add_sentence(std::span<const std::uint32_t> numbers) {
  constexpr std::uint64_t odd = 0x9E37'79B9'7F4A'7C15;
  for (const auto number : numbers) {
    ++entries_[number].count;
    open_.hash = (open_.hash + entries_[number].hash) * odd;
  }
  ++open_.hash;
  pending_.insert(pending_.end(), numbers.begin(), numbers.end());
  pending_.push_back(EpochText::sentence_end);
  open_.words += static_cast<std::uint32_t>(numbers.size());
  if (open_.words >= passage_words) end_passage();
}

void TextWriter::end_passage() {
  if (pending_.empty()) return;
  stream_.write(reinterpret_cast<const char*>(pending_.data()), bytes_of(pending_.size()));
  open_.size = static_cast<std::uint32_t>(pending_.size());
  text_.passages.push_back(open_);
  open_ = {.document = open_.document, .offset = open_.offset + 1, .position = open_.position + open_.size};
  pending_.clear();
}

EpochText TextWriter::finish(std::uint64_t fewest_uses, std::size_t most_words) && {
  end_passage();
  stream_.close();
  if (!stream_) throw std::runtime_error{"cannot write " + text_.file->temporary().string() + "; is the disk full?"};
  boost::unordered_flat_map<std::uint64_t, std::uint64_t> contents;
  for (const auto& passage : text_.passages) contents[passage.document] += passage.hash;
  for (auto& passage : text_.passages) passage.document = contents[passage.document];

  std::vector<std::pair<std::string_view, std::uint32_t>> kept;
  for (const auto& [word, number] : numbers_) {
    if (entries_[number].count >= fewest_uses && word.size() <= longest_word) kept.emplace_back(word, number);
  }
  std::ranges::sort(kept, {}, [&](const auto& own) { return std::pair{~entries_[own.second].count, own.first}; });
  kept.resize(std::min(kept.size(), most_words));
  text_.row_of.assign(entries_.size(), EpochText::too_rare);
  for (const auto& [word, number] : kept) {
    text_.row_of[number] = static_cast<std::uint32_t>(text_.words.size());
    text_.words.emplace_back(word);
    text_.counts.push_back(entries_[number].count);
  }
  return std::move(text_);
}

PassageReader::PassageReader(const EpochText& text) : text_{text} {
  stream_.rdbuf()->pubsetbuf(nullptr, 0);  // the next passage lies elsewhere
  stream_.open(text.file->temporary(), std::ios::binary);
}

std::span<const std::uint32_t> PassageReader::read(const Passage& passage) {
  rows_.resize(passage.size);
  if (!stream_.seekg(bytes_of(passage.position)).read(reinterpret_cast<char*>(rows_.data()), bytes_of(passage.size))) {
    throw std::runtime_error{text_.file->temporary().string() + " was cut short"};
  }
  std::size_t kept = 0;
  for (const auto number : rows_) {
    rows_[kept] = number == EpochText::sentence_end ? number : text_.row_of.at(number);
    kept += rows_[kept] == EpochText::too_rare ? 0 : 1;
  }
  return std::span{rows_}.first(kept);
}

}  // namespace sensedrift::spaces
