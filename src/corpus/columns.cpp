#include "corpus/columns.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"

namespace sensedrift::corpus {
namespace {

constexpr std::size_t longest_value = 300;
constexpr std::size_t most_fields = 100;

constexpr std::string_view text_names =
    "text|fulltext|content|body|bodytext|speechtext|articletext|transcript|sentence|context|speech|article";
constexpr std::string_view id_names = "file|filename|path|filepath|textid|id|docid|documentid|document|doc|xmlid";
constexpr std::string_view date_names =
    "date|publicationdate|pubdate|datepublished|published|publishedat|firstedition|datetime|timestamp|createdat|"
    "createdutc|created|datecreated|datefrom|time|written|period|datum|fecha|日期";
constexpr std::string_view year_names = "year|yr|publicationyear|pubyear|yearpublished|jahr|年份|decade";

}  // namespace

Columns::Columns(io::Cells all, const config::Settings& settings) : names{std::move(all)} {
  auto ends = names;
  for (auto& name : ends) {
    // The date of a tweet's user is not the tweet's.
    if (name.ends_with(".$date")) name.erase(name.size() - 6);
    if (!name.starts_with("user.") && !name.starts_with("author.")) name.erase(0, name.find_last_of(".:") + 1);
  }
  const auto find = [&](const std::string& given, std::string_view usual) {
    const auto wanted = given.empty() ? std::string{usual} : io::column_key(given);
    const auto found = io::find_column(names, wanted);
    return found || ends == names ? found : io::find_column(ends, wanted);
  };
  text = find(settings.text_column, text_names);
  id = find(settings.id_column, id_names);
  date = find(settings.date_column, date_names);
  if (!settings.date_column.empty()) return;
  year = find("", year_names);
  month = find("", "month");
  day = find("", "day");
}

std::string Columns::date_in(const io::Cells& cells) const {
  const auto cell = [&](std::optional<std::size_t> column) { return column ? cells[*column] : ""; };
  if (cell(year).empty()) return cell(date);
  const bool is_decade = io::column_key(names[year.value_or(0)]) == "decade" && cell(year).ends_with('0');
  // A year of its own settles what a date such as 3/4/51 leaves open.
  if (!cell(date).empty() && (is_decade || cell(date).contains(cell(year).substr(0, 4)))) {
    return cell(date);
  }
  if (is_decade) return cell(year) + "s";
  const auto own = io::parse_date(cell(date));
  if (const auto other = io::parse_date(cell(year));
      own && other && (own->first > other->last || own->last < other->first)) {
    return fmt::format("{} {}, {} {}", names[date.value_or(0)], cell(date), names[year.value_or(0)],
                       cell(year));  // which is no date
  }
  const auto whole = [](std::string number) {
    return number.ends_with(".0") ? number.erase(number.size() - 2) : number;
  };
  if (own && cell(month).empty()) return cell(date);
  if (cell(month).empty()) return cell(year);
  return fmt::format("{} {} {}", whole(cell(year)), whole(cell(month)), whole(cell(day)));
}

std::vector<Field> Columns::metadata_in(const io::Cells& cells) const {
  std::vector<Field> fields;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (column == text || column == id || column == date || column == year || column == month || column == day) {
      continue;
    }
    set_field(fields, names[column], cells[column]);
  }
  return fields;
}

void describe(Document& document, const std::vector<Field>& fields, const config::Settings& settings) {
  io::Cells names;
  io::Cells cells;
  for (const auto& [name, value] : fields) {
    names.push_back(name);
    cells.push_back(value);
  }
  const Columns columns{std::move(names), settings};
  if (columns.id) document.id = document.key = cells[*columns.id];
  if (auto date = columns.date_in(cells); !date.empty()) document.written_date = std::move(date);
  for (const auto& [name, value] : columns.metadata_in(cells)) set_field(document.metadata, name, value);
}

void set_field(std::vector<Field>& fields, std::string_view name, std::string_view value) {
  auto even = fmt::format("{}", fmt::join(split(unicode::start_of(trim(value), longest_value), " \t\r\n"), " "));
  if (name.empty() || even.empty()) return;
  auto folded = unicode::fold(unicode::start_of(name, longest_value));
  const auto old = std::ranges::find(fields, folded, &Field::name);
  if (old != fields.end()) {
    old->value = std::move(even);
  } else if (fields.size() < most_fields) {
    fields.push_back({std::move(folded), std::move(even)});
  }
}

}  // namespace sensedrift::corpus
