// FreeXL would do this, but it reads an .xlsx file's dates as numbers and its inline strings as nothing.
#include "io/workbook.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/io/dates.hpp"
#include "sensedrift/io/xml.hpp"

namespace sensedrift::io {
namespace {

constexpr std::size_t largest_workbook = std::size_t{256} << 20;
constexpr std::size_t most_columns = 16'384;

class Sheets {
 public:
  explicit Sheets(const std::string& place) : place_{place} {}

  void start() {
    all.emplace_back();
    merged_.clear();
    row = 0;
  }

  /// A cell that is merged with those below it stands in each of their `rows`.
  void put(std::size_t column, std::string_view cell, std::size_t rows = 1) {
    if (cell.empty() || all.empty() || column >= most_columns) return;
    fill_merged(column);
    write(column, cell);
    if (rows > 1) merged_[column] = {row + rows, std::string{cell}};
  }

  void end_row() {
    if (next_column_ > 0) fill_merged(most_columns);
    if (!all.empty()) all.back() += '\n';
    next_column_ = 0;
    ++row;
  }

  std::size_t row = 0;
  std::vector<std::string> all;

 private:
  struct Merged {
    std::size_t end_row = 0;
    std::string cell;
  };

  void fill_merged(std::size_t end_column) {
    for (auto own = merged_.lower_bound(next_column_); own != merged_.end() && own->first < end_column;) {
      const bool has_ended = own->second.end_row <= row;
      if (!has_ended) write(own->first, own->second.cell);
      own = has_ended ? merged_.erase(own) : std::next(own);
    }
  }

  /// Empty cells are left out, since a sheet may end in thousands of them.
  void write(std::size_t column, std::string_view cell) {
    auto& text = all.back();
    if (column >= next_column_) text.append(column - next_column_ + (next_column_ > 0 ? 1 : 0), '\t');
    next_column_ = column + 1;
    text += '"';
    for (const char byte : cell) text.append(byte == '"' ? 2 : 1, byte == '\t' ? ' ' : byte);
    text += '"';
    if (text.size() <= largest_workbook) return;
    throw InputError{fmt::format("{} has a sheet of more than {} MB.", place_, largest_workbook >> 20),
                     "Save it as CSV."};
  }

  const std::string& place_;
  std::size_t next_column_ = 0;
  std::map<std::size_t, Merged> merged_;  ///< By column.
};

/// What the sheets of an .xlsx file refer to.
struct Shared {
  std::vector<std::string> strings;
  std::vector<bool> is_date;  ///< By style.
  Day day_zero = day_of(1899, 12, 30);
};

bool is_date_format(std::string_view code) {
  char closing = 0;
  for (const char byte : unicode::fold(code)) {
    if (closing != 0) {
      if (byte == closing) closing = 0;
    } else if (byte == '"' || byte == '[') {
      closing = byte == '"' ? '"' : ']';
    } else if (byte == 'y') {
      return true;
    }
  }
  return false;
}

void read_shared(const Member& part, Shared& shared) {
  std::set<std::string, std::less<>> date_formats{"14", "15", "16", "17", "22", "27", "30", "31", "36", "50", "57"};
  bool in_cell_styles = false;
  bool in_reading_aid = false;
  const auto open = [&](std::string_view element, const XmlAttributes& attributes) {
    if (element == "si") shared.strings.emplace_back();
    if (element == "numFmt" && is_date_format(attributes["formatCode"])) date_formats.emplace(attributes["numFmtId"]);
    if (element == "xf" && in_cell_styles) shared.is_date.push_back(date_formats.contains(attributes["numFmtId"]));
    if (attributes["date1904"] == "1" || attributes["date1904"] == "true") shared.day_zero = day_of(1904);
    in_cell_styles |= element == "cellXfs";
    in_reading_aid |= element == "rPh";
  };
  const auto close = [&](std::string_view element, std::string_view text) {
    if (element == "t" && !in_reading_aid && !shared.strings.empty()) shared.strings.back() += text;
    in_cell_styles &= element != "cellXfs";
    in_reading_aid &= element != "rPh";
  };
  read_xml(part, {open, close});
}

/// A character that XML cannot hold, such as a carriage return, is written like "_x000D_".
std::string unescaped(std::string_view text) {
  std::string plain;
  for (auto at = text.find("_x"); at != std::string_view::npos; at = text.find("_x")) {
    const auto code = at + 6 < text.size() && text[at + 6] == '_' ? parse_hex(text.substr(at + 2, 4)) : std::nullopt;
    plain += text.substr(0, code ? at : at + 1);
    if (code) unicode::append(plain, *code);
    text.remove_prefix(at + (code ? 7 : 1));
  }
  return plain.append(text);
}

/// 27 for "AB3".
std::size_t column_of(std::string_view reference) {
  std::size_t column = 0;
  for (const char letter : reference.substr(0, 3)) {
    if (letter >= 'A' && letter <= 'Z') column = 26 * column + static_cast<std::size_t>(letter - 'A') + 1;
  }
  return column - 1;
}

/// 2 for "AB3".
std::size_t row_of(std::string_view reference) {
  const auto digits = reference.substr(std::min(reference.find_first_of("0123456789"), reference.size()));
  return std::max(parse_number<std::size_t>(digits).value_or(1), 1UZ) - 1;
}

/// The rows that each merged cell covers, by its row and column. A sheet lists them only after its cells.
using Merges = std::map<std::pair<std::size_t, std::size_t>, std::size_t>;

Merges read_merges(const Member& part) {
  Merges merges;
  const auto open = [&](std::string_view element, const XmlAttributes& attributes) {
    if (element != "mergeCell") return;
    const auto corners = split(attributes["ref"], ":");
    if (corners.size() != 2 || row_of(corners[1]) <= row_of(corners[0])) return;
    merges[{row_of(corners[0]), column_of(corners[0])}] = row_of(corners[1]) - row_of(corners[0]) + 1;
  };
  read_xml(part, {open, [](std::string_view /*element*/, std::string_view /*text*/) {}});
  return merges;
}

void read_sheet(const Member& part, const Shared& shared, const Merges& merges, Sheets& sheets) {
  std::size_t column = 0;
  std::size_t style = 0;
  std::string type;
  std::string value;
  const auto open = [&](std::string_view element, const XmlAttributes& attributes) {
    if (element == "row") column = 0;
    if (element == "row" && !attributes["r"].empty()) sheets.row = row_of(attributes["r"]);
    if (element != "c") return;
    if (!attributes["r"].empty()) column = column_of(attributes["r"]);
    style = parse_number<std::size_t>(attributes["s"]).value_or(0);
    type = attributes["t"];
    value.clear();
  };
  const auto close = [&](std::string_view element, std::string_view text) {
    if (element == "v" || element == "t") value += text;
    if (element == "row") sheets.end_row();
    if (element != "c") return;
    const double number = parse_number<double>(value).value_or(NAN);
    if (type == "s" && number >= 0 && number < static_cast<double>(shared.strings.size())) {
      value = shared.strings[static_cast<std::size_t>(number)];
    } else if ((type.empty() || type == "n") && style < shared.is_date.size() && shared.is_date[style] &&
               std::abs(number) < 1e6) {
      // Excel counts a 29 February 1900.
      const bool before_leap_day = number > 0 && number < 60 && year_of(shared.day_zero) < 1900;
      const auto day = shared.day_zero + static_cast<Day>(std::floor(number)) + (before_leap_day ? 1 : 0);
      value = to_text({day, day});
    }
    const auto merge = merges.find({sheets.row, column});
    sheets.put(column++, unescaped(value), merge == merges.end() ? 1 : merge->second);
  };
  sheets.start();
  read_xml(part, {open, close});
}

void read_open_document(const Member& part, Sheets& sheets) {
  std::size_t column = 0;
  std::size_t copies = 1, rows = 1, copies_of_row = 1;
  std::string typed;
  std::string shown;
  bool in_comment = false;
  const auto is_cell = [](std::string_view element) { return element.ends_with("table-cell"); };
  const auto open = [&](std::string_view element, const XmlAttributes& attributes) {
    if (element == "table") sheets.start();
    const auto count = [&](const char* name) { return parse_number<std::size_t>(attributes[name]).value_or(1); };
    if (element == "table-row") {
      column = 0;
      copies_of_row = count("table:number-rows-repeated");
    }
    in_comment |= element == "annotation";
    if (!in_comment && (element == "s" || element == "tab" || element == "line-break")) shown += ' ';
    if (!is_cell(element)) return;
    copies = std::min(count("table:number-columns-repeated"), most_columns);
    rows = count("table:number-rows-spanned");
    typed = attributes[attributes["office:value-type"] == "date" ? "office:date-value" : "office:value"];
    shown.clear();
  };
  const auto close = [&](std::string_view element, std::string_view /*text*/) {
    if (element == "p" && !in_comment) shown += '\n';
    in_comment &= element != "annotation";
    if (element == "table-row") {
      sheets.end_row();
      sheets.row += copies_of_row - 1;
    }
    if (!is_cell(element)) return;
    const auto cell = trim(typed.empty() ? shown : typed);
    for (std::size_t copy = 0; copy < copies && !cell.empty(); ++copy) sheets.put(column + copy, cell, rows);
    column += copies;
  };
  read_xml(part, {open, close, [&](std::string_view text) { shown += in_comment ? "" : text; }});
}

}  // namespace

std::vector<std::string> read_workbook(const Member& file) {
  if (file.extension() == ".xls") {
    throw InputError{file.place + " is in Excel's old format.", "Save it as .xlsx, or as CSV in UTF-8."};
  }
  Sheets sheets{file.place};
  const auto bytes = file.read_all(largest_workbook);
  const auto is_sheet = [](const Member& part) {
    return part.name.starts_with("xl/worksheets/") && part.name.ends_with(".xml");
  };
  Shared shared;
  std::map<std::string, Merges> merges;
  for_each_part(file.place, bytes, [&](const Member& part) {
    if (is_sheet(part)) merges[part.name] = read_merges(part);
    if (part.name == "content.xml") read_open_document(part, sheets);
    if (part.name == "xl/sharedStrings.xml" || part.name == "xl/styles.xml" || part.name == "xl/workbook.xml") {
      read_shared(part, shared);
    }
  });
  for_each_part(file.place, bytes, [&](const Member& part) {
    if (is_sheet(part)) read_sheet(part, shared, merges[part.name], sheets);
  });
  if (sheets.all.empty()) throw InputError{file.place + " is no workbook.", "Save it as .xlsx, or as CSV in UTF-8."};
  return std::move(sheets.all);
}

}  // namespace sensedrift::io
