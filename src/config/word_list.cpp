#include "sensedrift/config/word_list.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/io/table_reader.hpp"

namespace sensedrift::config {
namespace {

constexpr std::string_view separators = ",;\t|";

constexpr auto header_names = std::to_array<std::string_view>({"word", "words", "lemma", "lemmas", "headword"});

std::vector<std::string> cells_of(std::string_view line) {
  std::vector<std::string> cells;
  if (trim(line).starts_with('#')) return cells;
  for (const auto cell : split(line, separators)) {
    auto folded = unicode::fold(cell);
    std::erase(folded, '"');
    if (!trim(folded).empty()) cells.emplace_back(trim(folded));
  }
  return cells;
}

bool is_phrase(const std::string& cell) { return cell.contains(' '); }

/// "word" is also a word, so it is a header only where nothing but a title stands above it, or in a row of
/// several cells at the top.
std::string header_of(std::string_view text) {
  bool only_titles = true;
  int rows = 0;
  for (const auto line : split(text, "\n")) {
    const auto cells = cells_of(line);
    if (cells.empty()) continue;
    if (!only_titles && (rows > 1 || cells.size() == 1)) break;
    for (const auto& cell : cells) {
      if (std::ranges::contains(header_names, cell)) return cell;
    }
    if (is_phrase(cells.front())) continue;
    only_titles = false;
    ++rows;
  }
  return {};
}

bool is_number(const std::string& cell) {
  return parse_number<double>(cell) && cell.find_first_of("0123456789") != std::string::npos;
}

/// Three rows or more, all of one width and with several words: any column might be the targets.
bool looks_like_table(std::string_view text) {
  std::multiset<std::size_t> widths;
  for (const auto line : split(text, "\n")) {
    const auto cells = cells_of(line);
    if (!cells.empty()) widths.insert(std::ranges::count_if(cells, std::not_fn(is_number)) > 1 ? cells.size() : 0);
  }
  return widths.size() >= 3 && *widths.begin() > 0 && *widths.begin() == *widths.rbegin();
}

std::set<std::string> parse(std::string_view text, const std::string& source) {
  std::set<std::string> words;
  for (const auto line : split(text, "\n")) {
    for (auto& cell : cells_of(line)) {
      if (!is_number(cell)) words.insert(std::move(cell));
    }
  }
  if (words.empty()) throw InputError{source + " names no word.", "List the target words, such as plant,energy."};
  return words;
}

}  // namespace

std::set<std::string> parse_word_list(std::string_view text) { return parse(text, "the list of words"); }

std::set<std::string> read_word_list(const std::filesystem::path& file) {
  std::string text;
  io::with_file(file, [&](io::Member& member) {
    io::for_each_sheet(member, {}, [&](io::TextReader& sheet) {
      if (trim(text).empty()) text = sheet.read_all();
    });
  });
  std::string column;
  if (const auto header = header_of(text); !header.empty()) {
    io::read_table(file, {header},
                   [&](const io::Cells& cells, const auto& /*row*/) { column += cells.front() + "\n"; });
    if (!column.empty()) {
      note(fmt::format("{} is read as a table, with the targets under \"{}\".", file.string(), header));
    }
  }
  if (column.empty() && looks_like_table(text)) {
    throw InputError{file.string() + " has several columns of words.", "Head the column of the targets \"word\"."};
  }
  return parse(column.empty() ? text : column, file.string());
}

}  // namespace sensedrift::config
