#include <algorithm>

#include <fmt/format.h>
#include <fmt/ostream.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/io/json.hpp"
#include "sensedrift/io/table_writer.hpp"
#include "sensedrift/query/print.hpp"
#include "sensedrift/trends/epochs.hpp"

namespace sensedrift::query {
namespace {

/// Any key of a group names it. Without a key, those that are counted apart are left out.
void keep_sense(std::vector<TaggedUse>& uses, const RunView& run, std::uint32_t word, const std::string& key) {
  if (key.empty() || is_apart(kind_named(key))) {
    std::erase_if(
        uses, [&](const TaggedUse& use) { return key.empty() ? use.sense == no_sense : use.kind != kind_named(key); });
    return;
  }
  const auto& senses = run.results().senses;
  std::vector<std::string> keys;
  for (const auto sense : WordHistory{run.results(), word}.senses) {
    keys.push_back(senses[sense].key);
    if (!is_among(key, senses[sense].keys)) continue;
    std::erase_if(uses, [&](const TaggedUse& use) { return run.sense_of(word, use) != sense; });
    return;
  }
  throw InputError{fmt::format("no use has the sense \"{}\".", key),
                   fmt::format("The senses are {}.", some_of(keys, 60))};
}

void keep_epoch(std::vector<TaggedUse>& uses, const Results& results, const std::string& name) {
  const auto epochs = trends::epochs_named(results.epochs, name, "--epoch");
  std::erase_if(uses, [&](const TaggedUse& use) { return !is_within(results.epoch_of(use), epochs); });
}

struct Line {
  const std::string& word;
  const TaggedUse& use;
  const SenseSummary& sense;
  Citation citation;
};

void for_each_use(RunView& run, std::uint32_t row, const UseFilter& filter, const std::function<void()>& begin,
                  const std::function<void(const Line&)>& visit) {
  if (!run.has_text()) {
    throw InputError{"this run has no sentences: it was made from counts, or its text/ folder is gone.",
                     "`sensedrift run` on the corpus makes them."};
  }
  auto uses = run.uses_of(row);
  keep_sense(uses, run, row, filter.sense);
  if (!filter.epoch.empty()) keep_epoch(uses, run.results(), filter.epoch);
  const auto shown = filter.limit == 0 ? uses.size() : std::min(filter.limit, uses.size());
  begin();
  for (std::size_t index = 0; index < shown; ++index) {
    const auto& use = uses[(2 * index + 1) * uses.size() / (2 * shown)];
    const auto own = run.sense_of(row, use);
    visit({run.results().words[row].word, use,
           own ? run.results().senses[*own] : SenseSummary{.key = std::string{name_of(use.kind)}}, run.cite(use)});
  }
  if (shown < uses.size()) note(fmt::format("{} of {}; --limit 0 prints all.", shown, count_of(uses.size(), "use")));
}

/// The words stand below each other. Chinese characters take two columns, which fmt knows.
void print_in_context(std::ostream& out, const Line& line) {
  const auto& text = line.citation.sentence;
  const auto [begin, end] = line.citation.word;
  const auto columns = [](char32_t character) { return unicode::is_unspaced(character) ? 2 : 1; };
  std::size_t first = begin, last = end;
  for (int width = 0; first > 0 && width < 39;) width += columns(unicode::previous(text, first));
  for (int width = 0; last < text.size() && width < 39;) width += columns(unicode::next(text, last));
  fmt::print(out, "{} {:>40}{:<52} {:.24}\n", line.citation.year, text.substr(first, begin - first),
             fmt::format("[[{}]]{}", line.citation.word.in(text), text.substr(end, last - end)),
             line.sense.label.empty() ? line.sense.key : line.sense.label);
}

void print_as_json(std::ostream& out, const Line& line) {
  const auto& [year, document, offset, length, text, word] = line.citation;
  out << nlohmann::ordered_json{{"word", line.word},
                                {"year", year},
                                {"document", document},
                                {"offset", offset},
                                {"length", length},
                                {"sense", line.sense.key},
                                {"label", line.sense.label},
                                {"similarity", line.use.similarity / 1000.0},
                                {"confidence", line.use.confidence / 1000.0},
                                {"before", text.substr(0, word.begin)},
                                {"match", word.in(text)},
                                {"after", text.substr(word.end)}}
             .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Its readers take no quoting, and count places in the cell as it stands. A space keeps a spreadsheet from computing.
std::string unquoted_cell(std::string text) {
  std::ranges::replace_if(text, [](char byte) { return byte == '\t' || byte == '\n' || byte == '\r'; }, ' ');
  return text.find_first_of("=+-@\"") == 0 ? " " + text : text;
}

void print_for_dwug(std::ostream& out, const Results& results, const Line& line) {
  const auto& citation = line.citation;
  const auto context = unquoted_cell(citation.sentence);
  const auto place = [&](std::size_t byte) {
    return unicode::count_characters(
        std::string_view{context}.substr(0, byte + context.size() - citation.sentence.size()));
  };
  fmt::print(out, "{}\t{}\t{}\t{}\t{}@{}\t{}\t{}\t{}:{}\t{}:{}\n", unquoted_cell(line.word), line.sense.pos,
             citation.year, unquoted_cell(results.epochs[results.epoch_of(line.use)].name),
             unquoted_cell(citation.document), citation.offset, unquoted_cell(line.sense.key), context,
             place(citation.word.begin), place(citation.word.end), place(0), place(citation.sentence.size()));
}

}  // namespace

void print_uses(std::ostream& out, RunView& run, std::span<const std::string_view> words, const UseFilter& filter,
                Concordance as) {
  std::vector<std::uint32_t> rows;
  for (const auto word : words) rows.push_back(run.find_word(std::string{word}));
  bool has_begun = false;
  const auto begin = [&] {
    if (std::exchange(has_begun, true)) return;
    if (as == Concordance::json) out << '[';
    if (as != Concordance::tsv) return;
    io::write_row(out, {"word", "year", "document", "offset", "length", "sense", "label", "similarity", "confidence",
                        "right_sense", "sentence"});
  };
  const char* separator = "\n";
  const auto print = [&](const Line& line) {
    if (as == Concordance::text) return print_in_context(out, line);
    if (as == Concordance::json) return print_as_json(out << std::exchange(separator, ",\n"), line);
    const auto& citation = line.citation;
    io::write_row(out, {line.word, citation.year, citation.document, citation.offset, citation.length, line.sense.key,
                        line.sense.label, line.use.similarity * thousandth, line.use.confidence * thousandth, "",
                        citation.marked(1000)});
  };
  for (const auto row : rows) for_each_use(run, row, filter, begin, print);
  if (as == Concordance::json) out << "\n]\n";
}

void export_uses(const std::filesystem::path& folder, RunView& run, std::span<const std::string_view> words,
                 const UseFilter& filter) {
  write_folder(folder, [&](const std::filesystem::path& root) {
    for (const auto word : words) {
      const auto row = run.find_word(std::string{word});
      auto name = run.results().words[row].word;
      std::ranges::replace_if(name, [](char byte) { return byte == '/' || byte == '.' || byte == ' '; }, '_');
      write_file(root / "data" / name / "uses.csv", [&](std::ostream& out) {
        const auto begin = [&] {
          out << "lemma\tpos\tdate\tgrouping\tidentifier\tdescription\tcontext\tindexes_target_token\tindexes_target_"
                 "sentence\n";
        };
        for_each_use(run, row, filter, begin, [&](const Line& line) { print_for_dwug(out, run.results(), line); });
      });
    }
  });
}

}  // namespace sensedrift::query
