#include "sensedrift/trends/counts_file.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/io/decode.hpp"
#include "sensedrift/io/table_reader.hpp"

namespace sensedrift::trends {
namespace {

/// Nothing if it is no number. "1,234" and "1.234" are refused, since either may be a thousand or about one.
std::optional<double> parse_count(const io::Row& row, const std::string& cell) {
  if (const auto whole = parse_number<std::uint64_t>(cell)) return static_cast<double>(*whole);
  static const std::regex ambiguous{R"([1-9]\d{0,2}[.,]\d{3})"};
  static const std::regex grouped{R"(([1-9]\d{0,2}([.,' ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?)"};
  constexpr std::size_t longest_number = 40;
  auto text = unicode::fold(cell);
  if (text.size() > longest_number) return std::nullopt;
  if (std::regex_match(text, ambiguous)) {
    row.reject(fmt::format("the count {} may have a thousands separator or a decimal one.", cell),
               "Save the counts without thousands separators, and with other than three decimals.");
  }
  if (std::smatch parts; std::regex_match(text, parts, grouped)) {
    auto whole = parts.str(1);
    std::erase(whole, parts.str(2).front());
    text = whole + "." + parts.str(3) + "0";
  }
  std::ranges::replace(text, ',', '.');
  return parse_number<double>(text.starts_with('+') ? text.substr(1) : text);
}

/// "1850", "1850s", "1850-1859", and what a spreadsheet makes of a year: "1850.0", "1,850".
std::optional<int> parse_epoch(const std::string& cell) {
  if (const auto year = parse_number<double>(cell); year && std::abs(*year) <= 9999 && *year == std::round(*year)) {
    return static_cast<int>(*year);
  }
  static const std::regex spelled{R"((\d)[,. ']?(\d{3})(?:'?s|[.,]0+| ?(?:-|–) ?\d{4})?)"};
  const auto text = unicode::fold(cell).substr(0, 20);
  std::smatch parts;
  if (!std::regex_match(text, parts, spelled)) return std::nullopt;
  return parse_number<int>(parts.str(1) + parts.str(2));
}

}  // namespace

std::map<std::string, std::vector<SenseCounts>> read_counts(const std::filesystem::path& file, int epoch_years) {
  std::map<std::string, std::map<std::pair<std::string, std::string>, SenseCounts>> cells;
  const auto add = [&](const io::Row& row) {
    const auto& cell = row.cells;
    if (cell[0].empty() || cell[1].empty()) {
      row.reject("the word or the sense is missing.", "Fill it in, or delete the row.");
    }
    const auto epoch = parse_epoch(cell[3]);
    if (!epoch) {
      row.reject(fmt::format("the epoch \"{}\" is no year.", cell[3]),
                 "Name an epoch by its first year, such as 1850.");
    }
    const auto count = parse_count(row, cell[4]);
    if (!count || std::isnan(*count) || *count < 0 || *count > 1e15) {
      row.reject(fmt::format("the count \"{}\" is no number of uses.", cell[4]), "Give a number, 0 or more.");
    }
    const auto pos = unicode::fold(cell[2]);
    auto& sense = cells[unicode::fold(cell[0])][{unicode::fold(cell[1]), pos}];
    sense.key = std::max(sense.key, cell[1]);  // of spellings that differ in case, the same one in any order of rows
    sense.pos = pos;
    sense.by_epoch[epoch_of(*epoch, epoch_years)] += *count;
  };
  if (!io::read_table(file, io::read_text(file), {"word", "sense", "pos", "epoch", "count"}, add) || cells.empty()) {
    throw InputError{file.string() + " has no rows under a header of word, sense, pos, epoch and count.",
                     "Name those five columns, in any order. The pos column may be left empty."};
  }
  std::map<std::string, std::vector<SenseCounts>> words;
  for (auto& [word, senses] : cells) {
    for (auto& entry : senses) words[word].push_back(std::move(entry.second));
  }
  return words;
}

}  // namespace sensedrift::trends
