#include "sensedrift/corpus/reader.hpp"

#include <algorithm>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/corpus/coha.hpp"
#include "sensedrift/corpus/dates.hpp"
#include "sensedrift/io/decode.hpp"

namespace sensedrift::corpus {
namespace {

/// Reads the start of a member, and leaves it to be read again.
std::string peek(io::Member& member) {
  std::string start(256, '\0');
  start.resize(member.read(start));
  member.read = [unread = start, rest = member.read](std::span<char> buffer) mutable {
    const auto size = unread.copy(buffer.data(), buffer.size());
    unread.erase(0, size);
    return size + rest(buffer.subspan(size));
  };
  return start;
}

class Reader {
 public:
  Reader(const config::Settings& settings, const text::Lemmatizer& words, const Handlers& handlers)
      : settings_{settings}, dater_{settings.year_from}, segmenter_{words}, handlers_{handlers} {}

  void read(const CorpusFile& file) {
    const auto admits = [&](const std::string& name) { return left_out.admits(name); };
    if (admits(file.name.empty() ? file.path.filename().string() : file.name)) {
      io::for_each_member(
          file.path, file.name, admits, [&](const io::Member& member) { read_document(member); }, handlers_.progress);
    }
  }

  std::vector<Document> documents;
  LeftOut left_out;

 private:
  void read_document(io::Member member) {
    const auto start = peek(member);
    const auto coha_year = coha::year_in(std::filesystem::path{member.name}.filename().string());
    const bool is_coha = settings_.format == config::Format::coha ||
                         (settings_.format == config::Format::automatic && coha_year && coha::has_header(start));
    if (is_coha && split(start.substr(0, start.find('\n')), "\t").size() >= 3) {
      throw InputError{member.place + " is of COHA's word/lemma/PoS edition.", "Use the text edition: text_*.zip."};
    }

    Document document{unicode::made_valid(member.name)};
    const text::Segmenter::Sink sink = [&](const text::SentenceView& sentence) {
      // Only now, since an empty file needs no date.
      if (document.words == 0) document.year = is_coha && coha_year ? *coha_year : year(member);
      document.words += sentence.words.size();
      handlers_.sentence(document, sentence);
    };
    coha::Markup markup;
    const std::string usual_encoding{is_coha ? coha::default_encoding : "utf-8"};
    const auto& encoding = settings_.encoding.empty() ? usual_encoding : settings_.encoding;
    io::decode(
        member, encoding,
        "Save this file as UTF-8. If all files are in one other encoding, name it: --encoding cp1252, or utf-16.",
        [&](std::string_view chunk) {
          if (!is_coha) refuse_binary(chunk, member);
          if (chunk.starts_with("ï»¿")) refuse_garbled(member, encoding);
          segmenter_.feed(is_coha ? markup.blank_out(chunk) : chunk, sink);
        });
    segmenter_.finish(sink);

    if (document.words == 0) {
      left_out.add("empty", member.name);
    } else {
      documents.push_back(std::move(document));
    }
  }

  /// UTF-16 without a byte order mark is valid UTF-8, and would be read as single letters.
  static void refuse_binary(std::string_view chunk, const io::Member& member) {
    if (4 * static_cast<std::size_t>(std::ranges::count(chunk, '\0')) <= chunk.size()) return;
    throw InputError{member.place + " is full of zero bytes, so it is not UTF-8 text.",
                     "Name the corpus's encoding, such as --encoding utf-16le, or move the file out of the corpus."};
  }

  /// That is what UTF-8's byte order mark becomes in the Western encodings.
  [[noreturn]] static void refuse_garbled(const io::Member& member, const std::string& encoding) {
    throw InputError{member.place + " is marked as UTF-8, but is being read as " + encoding + ".",
                     "Save all files as UTF-8, and give --encoding utf-8."};
  }

  int year(const io::Member& member) {
    return dater_.year_of(settings_.corpus.filename().string() + "/" + member.name, member.place);
  }

  const config::Settings& settings_;
  Dater dater_;
  text::Segmenter segmenter_;
  const Handlers& handlers_;
};

}  // namespace

std::vector<Document> read_corpus(const std::vector<CorpusFile>& files, const config::Settings& settings,
                                  const text::Lemmatizer& words, const Handlers& handlers) {
  Reader reader{settings, words, handlers};
  for (const auto& file : files) reader.read(file);
  if (const auto left_out = reader.left_out.summary(); !left_out.empty()) note("Left out " + left_out);
  if (reader.documents.empty()) {
    throw InputError{settings.corpus.string() + " has no text.",
                     "A corpus is plain text files with the year in their names, or COHA's text edition."};
  }
  return std::move(reader.documents);
}

}  // namespace sensedrift::corpus
