// SentencePiece's unigram model, as Hugging Face has it. Google's library sums the scores of a whole sentence in single
// precision, and so breaks near-ties in other ways than the tokenizer that the models are used with.
#include <algorithm>
#include <cstring>

#include <openssl/evp.h>
#include <unicode/uchar.h>

#include "pieces/splitter.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"

namespace sensedrift::pieces {
namespace {

constexpr std::string_view word_mark = "▁";

/// The model's own normalising: the size of a double-array trie, the trie, and the replacements that it points to.
class CharacterMap {
 public:
  explicit CharacterMap(const nlohmann::json& normalizer) {
    if (type_of(normalizer) == "Sequence") {
      for (const auto& step : normalizer.at("normalizers")) load(step);
    }
    load(normalizer);
  }

  /// For the shortest start of the text that has one.
  [[nodiscard]] std::optional<std::string_view> replacement(std::string_view text) const {
    const auto unit = [&](std::size_t at) { return at < trie_.size() ? trie_[at] : 0; };
    const auto offset = [](std::uint32_t bits) { return bits >> 10U << ((bits & 0x200U) >> 6U); };
    std::size_t node = offset(unit(0));
    for (const char signed_byte : text) {
      const auto byte = static_cast<unsigned char>(signed_byte);
      const auto bits = unit(node ^= byte);
      if (byte == 0 || (bits & 0x8000'00FFU) != byte) break;
      node ^= offset(bits);
      if ((bits & 0x100U) != 0) {
        return &replacements_[std::min<std::size_t>(unit(node) & 0x7FFF'FFFFU, replacements_.size())];
      }
    }
    return std::nullopt;
  }

 private:
  void load(const nlohmann::json& step) {
    if (type_of(step) != "Precompiled") return;
    const std::string text = step.at("precompiled_charsmap");
    std::string bytes(text.size() + sizeof(std::uint32_t), '\0');
    EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()), reinterpret_cast<const unsigned char*>(text.data()),
                    static_cast<int>(text.size()));
    std::uint32_t size = 0;
    std::memcpy(&size, bytes.data(), sizeof size);
    trie_.resize(std::min<std::size_t>(size, text.size()) / sizeof size);
    std::memcpy(trie_.data(), &bytes[sizeof size], trie_.size() * sizeof size);
    replacements_ = bytes.substr((trie_.size() + 1) * sizeof size);
  }

  std::vector<std::uint32_t> trie_;
  std::string replacements_;
};

/// Where a character ends with the marks on it.
std::size_t end_of_cluster(std::string_view text, std::size_t end) {
  unicode::next(text, end);
  for (auto ahead = end; end < text.size(); end = ahead) {
    const auto next = static_cast<UChar32>(unicode::next(text, ahead));
    if (next < 0x300 || ((U_GET_GC_MASK(next) & U_GC_M_MASK) == 0 && next != 0x200C && next != 0x200D)) break;
  }
  return end;
}

class SentencePiece final : public Splitter {
 public:
  explicit SentencePiece(const nlohmann::json& json)
      : map_{json.at("normalizer")}, unknown_{json.at("model").at("unk_id"), 0} {
    const auto& vocabulary = json.at("model").at("vocab");
    pieces_.reserve(vocabulary.size());
    std::int32_t id = 0;
    for (const auto& entry : vocabulary) {
      const auto& piece = entry.at(0).get_ref<const std::string&>();
      pieces_[piece] = {id++, entry.at(1)};
      longest_ = std::max(longest_, unicode::count_characters(piece));
      unknown_.score = std::min(unknown_.score, entry.at(1).get<double>() - 10);
    }
  }

  void split(std::string_view text, TextSpan part, std::vector<Piece>& pieces) const override {
    text = text.substr(0, part.end);
    Word word;
    const auto add = [&](std::string_view normal, std::size_t begin, std::size_t end) {
      const TextSpan origin{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
      for (std::size_t at = 0; at < normal.size();) {
        const auto character = unicode::next(normal, at);
        if (u_isUWhiteSpace(static_cast<UChar32>(character)) != 0) {
          split_word(word, pieces);
          continue;
        }
        if (word.text.empty()) {
          word = {std::string{word_mark}, std::vector(word_mark.size(), TextSpan{origin.begin, origin.begin})};
        }
        unicode::append(word.text, character);
        word.origins.resize(word.text.size(), origin);
      }
    };
    for (std::size_t begin = part.begin, end = 0; begin < text.size(); begin = end) {
      end = end_of_cluster(text, begin);
      if (const auto whole = end - begin < 6 ? map_.replacement(text.substr(begin, end - begin)) : std::nullopt) {
        add(*whole, begin, end);
        continue;
      }
      for (auto at = begin; at < end; begin = at) {
        unicode::next(text, at);
        add(map_.replacement(text.substr(begin, at - begin)).value_or(text.substr(begin, at - begin)), begin, at);
      }
    }
    split_word(word, pieces);
  }

 private:
  struct Entry {
    std::int32_t id = 0;
    double score = 0;
  };

  struct Word {
    std::string text;
    std::vector<TextSpan> origins;  ///< For each byte.
  };

  /// Takes the likeliest pieces, and empties the word.
  void split_word(Word& word, std::vector<Piece>& pieces) const {
    const std::string_view text = word.text;
    struct Path {
      double score = 0;
      std::size_t last_start = 0;
      std::int32_t last_id = -1;
    };
    std::vector<Path> best(text.size() + 1);
    for (std::size_t begin = 0; begin < text.size(); unicode::next(text, begin)) {
      for (std::size_t end = begin, characters = 1; end < text.size() && characters <= longest_; ++characters) {
        unicode::next(text, end);
        const auto found = pieces_.find(text.substr(begin, end - begin));
        if (found == pieces_.end() && characters > 1) continue;
        const auto [id, score] = found == pieces_.end() ? unknown_ : found->second;
        if (best[end].last_id < 0 || best[begin].score + score > best[end].score) {
          best[end] = {best[begin].score + score, begin, id};
        }
      }
    }
    const auto first = std::ssize(pieces);
    for (auto end = text.size(); end > 0; end = best[end].last_start) {
      const TextSpan span{word.origins[best[end].last_start].begin, word.origins[end - 1].end};
      const bool is_known = best[end].last_id != unknown_.id;
      if (!is_known && std::ssize(pieces) > first && !pieces.back().is_known) {
        pieces.back().span.begin = span.begin;
      } else {
        pieces.push_back({best[end].last_id, span, is_known});
      }
    }
    std::reverse(pieces.begin() + first, pieces.end());
    word.text.clear();
  }

  CharacterMap map_;
  StringMap<Entry> pieces_;
  Entry unknown_;
  std::size_t longest_ = 0;
};

}  // namespace

std::unique_ptr<Splitter> sentence_piece(const nlohmann::json& json) {
  if (!json.at("model").contains("unk_id") || !json.at("pre_tokenizer").dump().contains("Metaspace")) {
    return nullptr;
  }
  return std::make_unique<SentencePiece>(json);
}

}  // namespace sensedrift::pieces
