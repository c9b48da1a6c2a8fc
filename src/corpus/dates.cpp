#include "sensedrift/corpus/dates.hpp"

#include <algorithm>
#include <optional>
#include <ranges>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/strings.hpp"

namespace sensedrift::corpus {
namespace {

using config::YearFrom;

constexpr std::string_view digits = "0123456789";

int number_at(std::string_view text, std::size_t begin, std::size_t size) {
  return parse_number<int>(text.substr(begin, size)).value_or(0);
}

/// 1851, or 18510304.
std::optional<int> as_year(std::string_view number) {
  const auto within = [&](std::size_t begin, std::size_t size, int low, int high) {
    const int value = number_at(number, begin, size);
    return value >= low && value <= high;
  };
  const bool is_day = number.size() == 8 && within(4, 2, 1, 12) && within(6, 2, 1, 31);
  if ((number.size() != 4 && !is_day) || !within(0, 4, 1000, 2099)) return std::nullopt;
  return number_at(number, 0, 4);
}

std::vector<int> years_in(std::string_view name) {
  std::vector<int> years;
  // Project Gutenberg names its files by their number: pg1342.txt, 1342-0.txt.
  if ((name.starts_with("pg") && name.find_first_of(digits) == 2) || name.find("-0.txt") == 4 ||
      name.find("-8.txt") == 4) {
    return years;
  }
  for (auto begin = name.find_first_of(digits); begin != std::string_view::npos;) {
    const auto end = std::min(name.find_first_not_of(digits, begin), name.size());
    const auto year = as_year(name.substr(begin, end - begin));
    if (year && std::ranges::count(years, *year) == 0) years.push_back(*year);
    begin = name.find_first_of(digits, end);
  }
  return years;
}

/// A folder named "1850" or "1850s" says that what it holds is of that year or decade.
bool admits(std::string_view folder, int year) {
  if (folder.ends_with('s')) folder.remove_suffix(1);
  const auto first = as_year(folder);
  return !first || year == *first || (*first % 10 == 0 && year / 10 == *first / 10);
}

/// With the number of the path's part that gave it.
std::pair<int, std::size_t> find_year(const std::string& path, YearFrom rule, const std::string& place) {
  auto names = split(path, "/");
  if (rule == YearFrom::folder) names.pop_back();
  for (; !names.empty(); names.pop_back()) {
    const auto years = years_in(names.back());
    if (years.empty()) continue;
    if (rule == YearFrom::first) return {years.front(), names.size() - 1};
    if (rule == YearFrom::last) return {years.back(), names.size() - 1};

    const auto folder = names.size() > 1 ? names[names.size() - 2] : "";
    auto admitted = years;
    std::erase_if(admitted, [&](int year) { return !admits(folder, year); });
    if (admitted.size() == 1) return {admitted.front(), names.size() - 1};
    throw InputError{
        admitted.empty()
            ? fmt::format("{} has {} in its name, but lies in the folder {}.", place, years.front(), folder)
            : fmt::format("{} has several years in its name: {}.", place, fmt::join(admitted, ", ")),
        fmt::format("Rename it, or say which is the date with --year-from first{}.",
                    rule == YearFrom::folder ? " or last" : ", last or folder")};
  }
  throw InputError{
      fmt::format("{} has no year in {}its folder's name.", place, rule == YearFrom::folder ? "" : "its name or "),
      "Name it like 1851_to-anna.txt, put it in a folder such as 1851/, or move it out of the corpus."};
}

}  // namespace

int Dater::year_of(const std::string& path, const std::string& place) {
  const auto [year, source] = find_year(path, rule_, place);
  if (rule_ == YearFrom::automatic) check_folders(path, source, year, place);
  return year;
}

/// "Scans 2023" does not date a file in it if the files beside it are of 1851.
void Dater::check_folders(const std::string& path, std::size_t source, int year, const std::string& place) {
  const auto names = split(path, "/");
  std::string folder_path;
  for (std::size_t part = 0; part + 1 < names.size() && part <= source; ++part) {
    folder_path.append(names[part]).append("/");
    const auto years = years_in(names[part]);
    if (years.size() != 1) continue;
    auto& [dated, dissenter] = folders_[folder_path];
    if (part == source) dated = place;
    if (!admits(std::to_string(years.front()), year)) dissenter = place;
    if (dated.empty() || dissenter.empty()) continue;
    throw InputError{
        fmt::format("{} has no year but that of its folder {}, which also holds {}.", dated, names[part], dissenter),
        "Put its year in its name, or move it out of the corpus."};
  }
}

}  // namespace sensedrift::corpus
