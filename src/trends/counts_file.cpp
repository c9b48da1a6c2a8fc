#include "sensedrift/trends/counts_file.hpp"

#include <algorithm>
#include <cmath>
#include <regex>
#include <set>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/io/dates.hpp"
#include "sensedrift/io/table_reader.hpp"
#include "sensedrift/trends/epochs.hpp"

namespace sensedrift::trends {
namespace {

/// Nothing if it is no number. "1,234" and "1.234" are refused, since either may be a thousand or about one.
std::optional<double> parse_count(const io::TextReader& row, const std::string& cell) {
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

/// Where it starts.
Day parse_epoch(const io::TextReader& row, const std::string& cell, const config::Settings& settings) {
  const auto period = std::ranges::find(settings.periods, cell, &Period::name);
  if (period != settings.periods.end()) return period->date.first;
  if (const auto year = parse_number<int>(cell); year && std::abs(*year) < 100) return day_of(*year);
  if (const auto date = io::parse_date(cell)) return date->first;
  row.reject(fmt::format("the epoch \"{}\" is no year.", cell),
             "Name an epoch by its first year or month, such as 1850 or 2020-03.");
}

/// "2008-09" is a month, but beside "2012-13" it may as well be two years.
void refuse_mixed_readings(const StringMap<Day>& starts, const std::filesystem::path& file) {
  static const std::regex short_form{R"((\d{4})[-/](\d\d))"};
  std::set<std::string> months, years;
  for (const auto& [cell, start] : starts) {
    if (std::smatch parts; std::regex_match(cell, parts, short_form)) {
      (std::stoi(parts.str(2)) == month_of(start) ? months : years).insert(cell);
    }
  }
  if (months.empty() || years.empty()) return;
  throw InputError{fmt::format("{} has the epoch {}, which reads as a month, beside {}, which reads as years.",
                               file.string(), *months.begin(), *years.begin()),
                   "Name each epoch by its first year, or write both years in full."};
}

/// Each lasts until the next.
std::vector<Epoch> own_epochs(const std::set<Day>& starts) {
  const bool in_years = std::ranges::all_of(starts, [](Day day) { return day == day_of(year_of(day)); });
  std::vector<Epoch> epochs;
  for (const auto start : starts) {
    const auto month = Date::month(year_of(start), month_of(start));
    if (!epochs.empty() && epochs.back().first_day == month.first) continue;
    if (!epochs.empty()) epochs.back().last_day = month.first - 1;
    epochs.push_back({in_years ? std::to_string(year_of(start)) : io::to_text(month), month.first,
                      in_years ? day_of(year_of(start) + 1) - 1 : month.last,
                      year_of(start) + (month_of(start) - 1) / 12.0});
  }
  return epochs;
}

/// Where a row was counted.
struct Source {
  Day start = 0;
  std::string genre;
  std::string document;

  auto operator<=>(const Source&) const = default;
};

struct Series {
  std::string key;
  std::map<const Source*, double> counts;
};

struct Rows {
  std::map<Source, std::uint32_t> sources;  ///< With their numbers as documents.
  /// By word, and then by folded sense and part of speech.
  std::map<std::string, std::map<std::pair<std::string, std::string>, Series>> words;
};

Rows read_rows(const config::Settings& settings) {
  Rows rows;
  StringMap<Day> starts;
  const auto add = [&](const io::Cells& cell, const io::TextReader& row) {
    if (cell[0].empty() || cell[1].empty()) {
      row.reject("the word or the sense is missing.", "Fill it in, or delete the row.");
    }
    if (!starts.contains(cell[3])) starts[cell[3]] = parse_epoch(row, cell[3], settings);
    const auto count = parse_count(row, cell[4]);
    if (!count || std::isnan(*count) || *count < 0 || *count > 1e15) {
      row.reject(fmt::format("the count \"{}\" is no number of uses.", cell[4]), "Give a number from 0 to 1e15.");
    }
    const auto source = rows.sources.try_emplace({starts.at(cell[3]), unicode::fold(cell[5]), cell[6]}).first;
    auto& sense = rows.words[unicode::fold(cell[0])][{unicode::fold(cell[1]), unicode::fold(cell[2])}];
    sense.key = std::max(sense.key, cell[1]);  // of spellings that differ in case, the same one in any order of rows
    sense.counts[&source->first] += *count;
  };
  if (!io::read_table(settings.counts, {"word", "sense", "pos", "epoch", "count", "genre", "document"}, add, 5) ||
      rows.words.empty()) {
    throw InputError{settings.counts.string() + " has no rows under a header of word, sense, pos, epoch and count.",
                     "Name those five columns, in any order. The pos column may be left empty."};
  }
  refuse_mixed_readings(starts, settings.counts);
  if (!settings.words.empty()) {
    std::erase_if(rows.words,
                  [&](const auto& word) { return !std::ranges::binary_search(settings.words, word.first); });
    for (const auto& word : settings.words) rows.words.try_emplace(word);
  }
  for (std::uint32_t number = 0; auto& source : rows.sources) source.second = number++;
  return rows;
}

std::vector<Epoch> epochs_of(const Rows& rows, const config::Settings& settings) {
  std::set<Day> starts;
  for (const auto& source : rows.sources) starts.insert(source.first.start);
  const bool are_asked_for =
      std::ranges::any_of(config::epoch_options, [&](auto name) { return settings.values.has(name); });
  auto epochs = are_asked_for ? make_epochs(settings, {*starts.begin(), *starts.rbegin()}) : own_epochs(starts);
  std::erase_if(epochs, [&](const Epoch& epoch) {
    return starts.lower_bound(epoch.first_day) == starts.upper_bound(epoch.last_day);
  });
  if (epochs.empty()) throw InputError{"no count falls in any of these periods.", "Give others."};
  return epochs;
}

void add_documents(Counts& counts, const Rows& rows) {
  MetadataColumn genres{"genre"};
  StringMap<std::uint32_t> numbers{{"", 0}};
  for (const auto& [source, number] : rows.sources) {
    counts.catalog.documents.push_back({source.document});
    counts.timeline.of_document.push_back(epoch_at(counts.timeline.epochs, source.start));
    const auto [genre, is_new] = numbers.try_emplace(source.genre, static_cast<std::uint32_t>(numbers.size()));
    if (is_new) genres.values.push_back(source.genre);
    genres.rows.push_back(genre->second);
  }
  if (numbers.size() > 1) counts.catalog.metadata.push_back(std::move(genres));
}

}  // namespace

Counts read_counts(const config::Settings& settings) {
  const auto rows = read_rows(settings);
  Counts counts{.timeline{epochs_of(rows, settings)}};
  add_documents(counts, rows);
  auto& words = counts.tags.words;
  auto& senses = counts.tags.senses;
  for (const auto& [word, own] : rows.words) {
    std::multimap<std::string_view, std::pair<std::string, const Series*>> by_key;
    for (const auto& [names, series] : own) by_key.insert({series.key, {names.second, &series}});
    words.push_back({word, 0, static_cast<std::uint32_t>(senses.size()), static_cast<std::uint32_t>(own.size())});
    auto& cells = counts.by_word.emplace_back();
    for (std::uint32_t number = 0; const auto& [key, sense] : by_key) {
      senses.push_back({static_cast<std::uint32_t>(words.size() - 1), std::string{key}, sense.first});
      for (const auto& [source, count] : sense.second->counts) {
        cells.push_back({rows.sources.at(*source), number, count, count, NAN, NAN});
      }
      ++number;
    }
    std::ranges::stable_sort(cells, {}, &Count::document);
  }
  return counts;
}

}  // namespace sensedrift::trends
