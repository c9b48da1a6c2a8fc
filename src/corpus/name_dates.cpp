#include <algorithm>
#include <regex>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/corpus/dates.hpp"

namespace sensedrift::corpus {
namespace {

using config::YearFrom;

constexpr std::string_view digits = "0123456789";
constexpr int longest_range = 100;

/// The year that stands at `begin`, with as much around it as makes a date. `end` moves past that.
std::optional<Date> date_around(std::string_view name, std::size_t begin, std::size_t& end, io::DateOrder order) {
  const auto year = parse_number<int>(name.substr(begin, 4)).value_or(0);
  if (year < 1000 || year > 2099) return std::nullopt;
  if (end - begin == 8) return io::parse_date(name.substr(begin, 8));
  if (end - begin != 4) return std::nullopt;
  // Part of an id: A1234, a1985f3e.
  const auto is = [&](std::size_t at, int (*test)(int)) {
    return at < name.size() && test(static_cast<unsigned char>(name[at])) != 0;
  };
  if (is(begin - 1, std::isalpha) && (year < 1500 || (is(end, std::isalpha) && is(end + 1, std::isdigit)))) {
    return std::nullopt;
  }
  static const std::regex after{R"(^(?:(s)(?![a-z])|(?:-|–)(\d{4})(?!\d)|[-_.]\d\d?[-_.]\d\d?(?!\d)|-\d\d(?!\d)))"};
  static const std::regex before{R"((?:^|\D)(\d\d?[-_.]\d\d?[-_.])$)"};
  const auto rest = name.substr(end, 12);
  if (std::cmatch found; std::regex_search(rest.begin(), rest.end(), found, after)) {
    const auto size = static_cast<std::size_t>(found.length());
    const auto date = io::parse_date(name.substr(begin, 4 + size));
    // The 52 of "1851-52.txt" may as well count files.
    const int most_years = found[2].matched ? longest_range : found[1].matched ? 9 : 0;
    if (date && year_of(date->last) - year <= most_years) {
      end += size;
      return date;
    }
  }
  const auto start = name.substr(begin - std::min<std::size_t>(begin, 7), std::min<std::size_t>(begin, 7));
  if (std::cmatch found; std::regex_search(start.begin(), start.end(), found, before)) {
    if (const auto date = io::parse_date(found.str(1) + std::to_string(year), order)) return date;
  }
  return Date::years(year, year);
}

std::vector<Date> dates_in(std::string_view written, io::DateOrder order) {
  const auto name = unicode::fold(written);
  std::vector<Date> dates;
  // Project Gutenberg names its files by their number: pg1342.txt, 1342-0.txt.
  if ((name.starts_with("pg") && name.find_first_of(digits) == 2) || name.find("-0.txt") == 4 ||
      name.find("-8.txt") == 4) {
    return dates;
  }
  for (auto begin = name.find_first_of(digits); begin != std::string_view::npos;) {
    auto end = std::min(name.find_first_not_of(digits, begin), name.size());
    const auto date = date_around(name, begin, end, order);
    if (date && !std::ranges::contains(dates, date->year(), &Date::year)) dates.push_back(*date);
    begin = name.find_first_of(digits, end);
  }
  // "March 1853.txt"
  const bool is_year = dates.size() == 1 && dates[0] == Date::years(dates[0].year(), dates[0].year());
  const auto whole = is_year ? io::parse_date(name.substr(0, name.rfind('.')), order) : std::nullopt;
  if (whole && dates[0].contains(whole->first) && dates[0].contains(whole->last)) dates[0] = *whole;
  return dates;
}

/// A folder of the year 1850 may also stand for its decade.
bool admits(Date folder, Date date) {
  const auto first = year_of(folder.first);
  const auto last = std::max(year_of(folder.last), first % 10 == 0 ? first + 9 : first);
  return Date::years(first, last).contains(date.middle());
}

/// 2020/03/15/a.txt
Date with_subfolders(Date date, std::span<const std::string_view> names) {
  std::string text{names.front()};
  for (std::size_t next = 1; next < 3 && next + 1 < names.size(); ++next) {
    if (!io::parse_date(fmt::format("{} {}", text, names[next]))) break;
    text.append(" ").append(names[next]);
  }
  const auto finer = io::parse_date(text);
  return finer && date.contains(finer->first) && date.contains(finer->last) ? *finer : date;
}

/// With the number of the path's part that gave it.
std::pair<Date, std::size_t> find_date(const std::string& path, YearFrom rule, io::DateOrder order,
                                       const std::string& place) {
  const auto names = split(path, "/");
  for (auto part = names.size() - (rule == YearFrom::folder ? 1 : 0); part-- > 0;) {
    const auto dates = dates_in(names[part], order);
    if (dates.empty()) continue;
    if (rule == YearFrom::first) return {dates.front(), part};
    if (rule == YearFrom::last) return {dates.back(), part};
    const auto folder = part > 0 ? names[part - 1] : "";
    const auto of_folder =
        folder.find_first_not_of("0123456789s-") == std::string::npos ? dates_in(folder, order) : std::vector<Date>{};
    std::vector<int> years;
    Date admitted;
    for (const auto date : dates) {
      if (of_folder.size() == 1 && !admits(of_folder.front(), date)) continue;
      years.push_back(date.year());
      admitted = date;
    }
    if (years.size() == 1) return {with_subfolders(admitted, std::span{names}.subspan(part)), part};
    throw InputError{
        years.empty() ? fmt::format("{} has {} in its name, but lies in the folder {}.", place, dates[0].year(), folder)
                      : fmt::format("{} has several years in its name: {}.", place, fmt::join(years, ", ")),
        fmt::format("Rename it, or say which is the date with --year-from first{}.",
                    rule == YearFrom::folder ? " or last" : ", last or folder")};
  }
  throw InputError{
      fmt::format("{} has no year in {}its folder's name.", place, rule == YearFrom::folder ? "" : "its name or "),
      "Name it like 1851_to-anna.txt, or list it in a table of files and dates and pass --metadata."};
}

}  // namespace

Date NameDater::date_of(const std::string& path, const std::string& place) {
  const auto [date, source] = find_date(path, rule_, order_, place);
  check_folders(path, source, date, place);
  return date;
}

/// "Scans 2023" does not date a file in it if the files beside it are of 1851.
void NameDater::check_folders(const std::string& path, std::size_t source, Date date, const std::string& place) {
  const auto names = split(path, "/");
  std::string folder_path;
  for (std::size_t part = 0; part + 1 < names.size() && part <= source && rule_ == YearFrom::automatic; ++part) {
    folder_path.append(names[part]).append("/");
    const auto dates = dates_in(names[part], order_);
    if (dates.size() != 1) continue;
    auto& [dated, dissenter] = folders_[folder_path];
    if (!admits(dates.front(), date)) dissenter = place;
    if (part == source && dissenter.empty()) dated = place;
    if (dissenter.empty() || (dated.empty() && part != source)) continue;
    throw InputError{fmt::format("{} has no year but that of its folder {}, which also holds {}.",
                                 part == source ? place : dated, names[part], dissenter),
                     "Put its year in its name, or move it out of the corpus."};
  }
}

}  // namespace sensedrift::corpus
