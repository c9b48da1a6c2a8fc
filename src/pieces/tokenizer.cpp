#include "sensedrift/pieces/tokenizer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/io/json.hpp"

namespace sensedrift::pieces {
namespace {

std::string type_of(const nlohmann::json& part) { return part.is_object() ? part.value("type", "") : ""; }

}  // namespace

Tokenizer::Tokenizer(const std::filesystem::path& tokenizer_json) {
  io::use_json(read_file(tokenizer_json), tokenizer_json, [&](const nlohmann::json& json) {
    const auto& model = json.at("model");
    const auto& normalizer = json.at("normalizer");
    if (!model.contains("max_input_chars_per_word") || type_of(normalizer) != "BertNormalizer" ||
        type_of(json.at("pre_tokenizer")) != "BertPreTokenizer") {
      throw InputError{tokenizer_json.string() + " is not BERT's WordPiece tokenizer.",
                       "Use a BERT model, such as bert-base-uncased."};
    }
    normalizer_.clean = normalizer.at("clean_text");
    normalizer_.split_ideographs = normalizer.at("handle_chinese_chars");
    normalizer_.lowercase = normalizer.at("lowercase");
    const auto& accents = normalizer.at("strip_accents");
    normalizer_.strip_accents = accents.is_null() ? normalizer_.lowercase : accents.get<bool>();

    const std::string prefix = model.at("continuing_subword_prefix");
    const auto& vocabulary = model.at("vocab");
    for (const auto& [piece, id] : vocabulary.items()) {
      word_starts_.emplace(piece, id);
      if (piece.starts_with(prefix)) continuations_.emplace(piece.substr(prefix.size()), id);
      size_ = std::max(size_, id.get<std::uint32_t>() + std::size_t{1});
    }
    for (const auto& token : json.at("added_tokens")) {
      added_.push_back({token.at("content"), token.at("id")});
      size_ = std::max(size_, token.at("id").get<std::uint32_t>() + std::size_t{1});
    }
    std::erase_if(added_, [](const AddedToken& token) { return token.text.empty(); });
    longest_word_ = model.at("max_input_chars_per_word");
    unknown_ = vocabulary.at(model.at("unk_token").get<std::string>());
    opening_ = vocabulary.at("[CLS]");
    closing_ = vocabulary.at("[SEP]");
  });
}

void Tokenizer::split_word(std::string_view word, std::span<const TextSpan> origins, std::vector<Piece>& pieces) const {
  const auto size_before = pieces.size();
  std::size_t begin = 0;
  for (auto end = unicode::count_characters(word) > longest_word_ ? 0 : word.size(); end > begin;) {
    const auto& known = begin == 0 ? word_starts_ : continuations_;
    if (const auto found = known.find(word.substr(begin, end - begin)); found != known.end()) {
      pieces.push_back({found->second, {origins[begin].begin, origins[end - 1].end}});
      begin = std::exchange(end, word.size());
    } else {
      unicode::previous(word, end);
    }
  }
  if (begin == word.size()) return;
  pieces.resize(size_before);
  pieces.push_back({unknown_, {origins.front().begin, origins.back().end}});
}

std::vector<Piece> Tokenizer::tokenize(std::string_view text) const {
  std::vector<Piece> pieces;
  const auto add_plain = [&](std::uint32_t begin, std::uint32_t end) {
    normalizer_.for_each_word(text, {begin, end}, [&](std::string_view word, std::span<const TextSpan> origins) {
      split_word(word, origins, pieces);
    });
  };
  std::uint32_t plain = 0;
  for (std::uint32_t at = 0; at < text.size(); ++at) {
    const auto token = std::ranges::find_if(added_, [&](const AddedToken& added) {
      return added.text.front() == text[at] && text.substr(at).starts_with(added.text);
    });
    if (token == added_.end()) continue;
    add_plain(plain, at);
    plain = at + static_cast<std::uint32_t>(token->text.size());
    pieces.push_back({token->id, {at, plain}});
    at = plain - 1;
  }
  add_plain(plain, static_cast<std::uint32_t>(text.size()));
  return pieces;
}

}  // namespace sensedrift::pieces
