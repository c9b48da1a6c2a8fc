#include "sensedrift/corpus/reader.hpp"

#include <algorithm>

#include "corpus/formats.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/corpus/ngrams.hpp"
#include "sensedrift/io/table_reader.hpp"
#include "sensedrift/io/xml.hpp"

namespace sensedrift::corpus {
namespace {

using config::Format;

Format format_by_name(const io::Member& file, const config::Settings& settings) {
  const auto extension = file.extension();
  if (is_table_name(file.name)) return Format::table;
  if (is_among(extension, ".jsonl .ndjson .json")) return Format::json;
  if (is_among(extension, ".conllu .conllup .conll")) return Format::conllu;
  if (is_among(extension, ".vrt .vert")) return Format::vertical;
  const bool is_semeval = !semeval_part(settings.corpus.filename().string() + "/" + file.name).empty();
  return is_semeval ? Format::semeval : Format::automatic;
}

Format format_by_content(const io::TextReader& text, const config::Settings& settings) {
  auto start = text.pending();
  if (start.starts_with(unicode::byte_order_mark)) start.remove_prefix(unicode::byte_order_mark.size());
  const auto solid = trim(start);
  const auto has_root = [&](std::string_view root) { return solid.substr(0, 2000).contains(root); };
  if (solid.starts_with('<') && (has_root("<TEI") || has_root("<teiCorpus"))) return Format::xml;
  if (looks_like_conllu(start)) return Format::conllu;
  if (looks_like_table(start, settings)) return Format::table;
  if (looks_like_numbered_lines(start)) return Format::text;
  if (looks_like_vertical(start)) return Format::vertical;
  if (solid.starts_with("<?xml") || is_among(text.file().extension(), ".xml .tei")) return Format::xml;
  if (solid.starts_with("{\"")) return Format::json;
  return looks_like_word_tag(start) ? Format::word_tag : Format::text;
}

/// Returns why the file has no documents, or nothing.
std::string read_as(Format format, const Source& source, coha::Lexicon& lexicon) {
  switch (format) {
    case Format::xml:
      return read_xml(source) ? "" : "XML of another kind, or superseded";
    case Format::json:
      return read_json(source) ? "" : "without a field of text";
    case Format::table:
      return read_table(source) ? "" : "without a column of text";
    case Format::coha:
    case Format::ccoha:
      coha::read(source, lexicon);
      break;
    case Format::conllu:
      read_conllu(source);
      break;
    case Format::vertical:
      read_vertical(source);
      break;
    case Format::word_tag:
      read_word_tag(source);
      break;
    case Format::semeval:
      read_semeval(source);
      break;
    default:
      (looks_like_numbered_lines(source.text.pending()) ? read_numbered_lines : read_plain)(source);
  }
  return {};
}

std::string read_member(io::Member& file, const config::Settings& settings, SectionWriter& out,
                        coha::Lexicon& lexicon) {
  const auto start = file.peek(4096);
  auto format = settings.format == Format::automatic ? format_by_name(file, settings) : settings.format;
  if (format == Format::ngrams || (settings.format == Format::automatic && looks_like_ngrams(start))) {
    throw InputError{file.place + " has Google Books n-grams, and no sentences.",
                     "They serve `embed` and `align` with --format ngrams, in a folder of their own."};
  }
  if (format == Format::automatic && coha::looks_like(file.name, start, lexicon.exists())) format = Format::coha;
  if (format == Format::coha && coha::looks_cleaned(settings.corpus.filename().string() + "/" + file.name, start)) {
    format = Format::ccoha;
  }
  const auto declared = io::declared_encoding(start);
  const auto encoding = encoding_of(settings, !declared.empty()        ? declared
                                              : format == Format::coha ? "cp1252"
                                                                       : "utf-8");
  std::string reason;
  std::size_t records = 0;
  const auto documents_before = out.documents();
  io::for_each_sheet(file, encoding, [&](io::TextReader& text) {
    if (text.pending().starts_with("ï»¿")) {  // what UTF-8's byte order mark becomes in the Western encodings
      throw InputError{file.place + " is marked as UTF-8, but is being read as " + encoding.name + ".",
                       "Save all files as UTF-8, and give --encoding utf-8."};
    }
    if (text.is_all_pending() && trim(text.pending()).empty()) return;
    reason = read_as(format == Format::automatic ? format_by_content(text, settings) : format,
                     {text, settings, out, records}, lexicon);
    out.end();
  });
  if (out.documents() > documents_before) return {};
  return reason.empty() ? "empty" : reason;
}

}  // namespace

Reader::Reader(const config::Settings& settings, const Surroundings& surroundings, const text::Lemmatizer& words)
    : settings_{settings},
      surroundings_{surroundings},
      words_{words},
      lexicon_{std::make_unique<coha::Lexicon>(surroundings.lexicon_file, settings)} {}

Reader::~Reader() = default;

std::string Reader::reason_to_skip(const std::string& name) const {
  if (auto reason = reason_to_leave_out(name); !reason.empty()) return reason;
  if (std::ranges::binary_search(surroundings_.metadata_files, io::without_compression(name))) {
    return "read as metadata";
  }
  if (coha::is_lexicon(name) || coha::is_sources(name)) return "about the corpus";
  if (std::ranges::contains(surroundings_.tagged_coha_parts, coha::edition_of(name, "text"))) {
    return "of another edition";
  }
  if (!surroundings_.is_semeval || io::is_archive_name(name)) return {};
  const auto part = semeval_part(settings_.corpus.filename().string() + "/" + name);
  if (part.empty()) return "about the corpus";
  return part == "lemma" && surroundings_.has_semeval_tokens ? "lemmatised copies" : "";
}

LeftOut Reader::read(std::span<const CorpusFile> files, const Handlers& handlers) const {
  SectionWriter out{words_, handlers};
  auto& left_out = out.left_out;
  const auto admits = [&](const std::string& name) {
    const auto reason = reason_to_skip(name);
    if (!reason.empty()) left_out.add({"file", reason, 1, name});
    return reason.empty();
  };
  const auto visit = [&](io::Member& member) {
    if (const auto reason = read_member(member, settings_, out, *lexicon_); !reason.empty()) {
      left_out.add({"file", reason, 1, member.name});
    }
  };
  for (const auto& file : files) {
    const std::array own{settings_.metadata, settings_.spellings, settings_.lemmas, settings_.compounds};
    if (std::ranges::contains(own, std::filesystem::path{file.path}) && !file.name.empty()) continue;
    if (admits(file.own_name())) io::for_each_member(file.path, file.name, admits, visit);
  }
  return left_out;
}

void refuse_empty(const config::Settings& settings, const std::string& left_out) {
  throw InputError{
      settings.corpus.string() + " has no text." + (left_out.empty() ? "" : " Left out: " + left_out + "."),
      left_out.contains("clear date")
          ? "Without --undated skip, the error says why a date is unclear."
          : "docs/corpora.md lists the formats. For a table or JSON, --text-column names the text."};
}

}  // namespace sensedrift::corpus
