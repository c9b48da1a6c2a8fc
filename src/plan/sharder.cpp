#include "sensedrift/plan/sharder.hpp"

#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/unicode.hpp"

namespace sensedrift::plan {
namespace {

/// Reached only by text that has hardly any words in it.
constexpr std::size_t shard_bytes = std::size_t{1} << 22;

std::uint32_t size_of(const auto& range) { return static_cast<std::uint32_t>(range.size()); }

}  // namespace

void Sharder::add(const Document& document, const text::SentenceView& sentence) {
  auto& [shard, spellings, forms] = open_[document.year];
  shard.year = document.year;
  if (shard.documents.empty() || shard.documents.back() != document.name) shard.documents.push_back(document.name);
  shard.sentences.push_back({size_of(shard.documents) - 1, sentence.offset, size_of(shard.text), size_of(sentence.text),
                             size_of(shard.words), size_of(sentence.words)});
  shard.text += sentence.text;
  shard.text += '\n';
  for (auto word : sentence.words) {
    const auto written = word.span().in(sentence.text);
    auto spelling = spellings.find(written);
    if (spelling == spellings.end()) {
      const auto [form, is_new] = forms.try_emplace(unicode::fold(written), size_of(shard.forms));
      if (is_new) shard.forms.push_back({form->first});
      spelling = spellings.emplace(written, form->second).first;
    }
    word.form = spelling->second;
    ++shard.forms[word.form].count;
    shard.words.push_back(word);
  }
  if (shard.words.size() >= shard_words || shard.text.size() >= shard_bytes) {
    close(shard);
    open_.erase(document.year);
  }
}

void Sharder::finish() {
  for (auto& [year, open] : open_) close(open.shard);
  open_.clear();
}

void Sharder::close(Shard& shard) {
  Hasher hasher;
  hasher.add(shard.year).add(shard.documents).add(shard.text);
  for (const auto& sentence : shard.sentences) hasher.add(sentence.document).add(sentence.offset);
  static_assert(std::has_unique_object_representations_v<Word>);
  hasher.add(std::string_view{reinterpret_cast<const char*>(shard.words.data()), shard.words.size() * sizeof(Word)});
  shard.id = hasher.value();
  finished_(shard);
}

}  // namespace sensedrift::plan
