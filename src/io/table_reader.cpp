#include "sensedrift/io/table_reader.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"

namespace sensedrift::io {
namespace {

constexpr int most_title_lines = 50;

/// The cell in quotation marks at the start of `text`, if they enclose the whole of it.
std::optional<std::string> take_quoted(std::string_view& text, char separator) {
  auto at = text.find_first_not_of(' ');
  if (at == std::string_view::npos || text[at] != '"') return std::nullopt;
  std::string cell;
  for (++at; at < text.size(); ++at) {
    // Most tab-separated files are written without quoting, so there a stray mark must not swallow the rows below.
    if (text[at] == '\n' && separator == '\t') break;
    if (text[at] != '"') {
      cell += text[at];
    } else if (text.substr(at).starts_with("\"\"")) {
      cell += text[at++];
    } else {
      const auto end = std::min(text.find_first_not_of(' ', at + 1), text.size());
      if (end < text.size() && text[end] != separator && text[end] != '\n') break;
      text.remove_prefix(end);
      return cell;
    }
  }
  return std::nullopt;
}

Cells folded(Cells cells) {
  for (auto& cell : cells) cell = trim(unicode::fold(cell));
  return cells;
}

struct Header {
  char separator = '\t';
  Cells names;
  std::vector<std::size_t> positions;
};

std::optional<Header> as_header(std::string_view line, const std::vector<std::string>& columns) {
  for (const char separator : {'\t', ',', ';', '|'}) {
    auto rest = line;
    Header header{separator, folded(take_row(rest, separator)), {}};
    for (const auto& column : columns) {
      const auto found = std::ranges::find(header.names, column);
      if (found != header.names.end()) {
        header.positions.push_back(static_cast<std::size_t>(found - header.names.begin()));
      }
    }
    if (header.positions.size() == columns.size()) return header;
  }
  return std::nullopt;
}

}  // namespace

Cells take_row(std::string_view& text, char separator) {
  Cells cells;
  while (true) {
    auto cell = take_quoted(text, separator);
    if (!cell) {
      const auto end = std::ranges::find_if(text, [&](char byte) { return byte == separator || byte == '\n'; });
      cell.emplace(text.begin(), end);
      text.remove_prefix(cell->size());
    }
    cells.emplace_back(trim(*cell));
    if (text.empty()) return cells;
    const bool row_ends = text.front() == '\n';
    text.remove_prefix(1);
    if (row_ends) return cells;
  }
}

void Row::reject(const std::string& cause, const std::string& remedy) const {
  throw InputError{fmt::format("{}, line {}: {}", file.string(), line, cause), remedy};
}

bool read_table(const std::filesystem::path& file, std::string_view text, const std::vector<std::string>& columns,
                const std::function<void(const Row&)>& visit) {
  std::optional<Header> header;
  std::size_t line = 1;
  for (; !header; ++line) {
    if (text.empty() || line > most_title_lines) return false;
    const auto end = std::min(text.find('\n'), text.size() - 1) + 1;
    header = as_header(text.substr(0, end), columns);
    text.remove_prefix(end);
  }
  while (!text.empty()) {
    const auto before = text;
    auto cells = take_row(text, header->separator);
    Row row{file, line, {}};
    line += static_cast<std::size_t>(std::ranges::count(before.substr(0, before.size() - text.size()), '\n'));

    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (cells.empty()) continue;
    if (cells.size() > header->names.size()) {
      row.reject(fmt::format("the row has {} cells, but the header has {}.", cells.size(), header->names.size()),
                 "Put quotation marks around a cell that holds the separator.");
    }
    cells.resize(header->names.size());
    for (const auto position : header->positions) row.cells.push_back(std::move(cells[position]));
    const bool repeats_header = unicode::fold(row.cells.front()) == columns.front() && folded(row.cells) == columns;
    if (!repeats_header || columns.size() == 1) visit(row);
  }
  return true;
}

}  // namespace sensedrift::io
