#include "sensedrift/config/settings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/records/space.hpp"

namespace sensedrift::config {
namespace {

template <class Choice>
Choice chosen(const Values& values, std::string_view name) {
  const auto choices = split(option_named(name).value, "|");
  return static_cast<Choice>(std::ranges::find(choices, values[name]) - choices.begin());
}

std::vector<std::string> listed(const std::string& joined, std::string_view separator = ",") {
  const auto parts = split(joined, separator);
  return {parts.begin(), parts.end()};
}

std::string unless_none(const std::string& value) { return unicode::fold(value) == "none" ? "" : value; }

/// A period without a name is named by its dates.
std::vector<Period> parse_periods(const std::string& text) {
  std::vector<Period> periods;
  for (const auto part : split(text, ",;")) {
    const auto sign = part.find('=');
    const auto date = io::parse_date(part.substr(sign + 1));
    const std::string name{trim(part.substr(0, sign))};
    if (!date || name.empty() || std::ranges::contains(periods, name, &Period::name)) {
      throw InputError{fmt::format("--periods cannot have \"{}\".", trim(part)),
                       "Give each a name of its own and its dates: early=1810-1860,war=1914-07-28..1918-11-11"};
    }
    periods.push_back({name, *date});
  }
  std::ranges::sort(periods, {}, [](const Period& period) { return period.date.first; });
  for (std::size_t next = 1; next < periods.size(); ++next) {
    if (periods[next].date.first > periods[next - 1].date.last) continue;
    throw InputError{fmt::format("the periods {} and {} overlap.", periods[next - 1].name, periods[next].name),
                     "A period includes both of its ends: write 1800-1849,1850-1899."};
  }
  return periods;
}

void check(const Settings& settings) {
  if (std::ranges::count_if(epoch_options, [&](const char* name) { return settings.values.has(name); }) > 1) {
    throw InputError{"epochs are asked for in two ways.", "Give one of --epoch-years, --epoch-months and --periods."};
  }
  if (settings.false_discovery_rate <= 0 || settings.false_discovery_rate > 0.2) {
    throw InputError{"--fdr must be above 0, and at most 0.2.", "The usual one is 0.05."};
  }
  constexpr int most_years = 5000;
  if (settings.epoch_years > most_years || settings.epoch_months > 12 * most_years) {
    throw InputError{"an epoch cannot be longer than 5,000 years.", "Give a shorter one."};
  }
  for (const auto& [name, most] : {std::pair{"dimensions", int{most_dimensions}},
                                   {"window", 50},
                                   {"negatives", 50},
                                   {"passes", 1000},
                                   {"seeds", 100},
                                   {"clusters", 5000}}) {
    if (parse_number<int>(settings.values[name]) > most) {
      throw InputError{fmt::format("--{} cannot be above {}.", name, with_commas(static_cast<std::uint64_t>(most))),
                       "Give a lower number."};
    }
  }
  if (settings.method == Method::paper &&
      (settings.induce == Induce::all || settings.induce == Induce::thesaurus || !settings.sample_model.empty())) {
    throw InputError{"--method paper takes all senses from an inventory, and all vectors from one model.",
                     "Leave out --induce and --sample-model, or give --method robust."};
  }
  if (settings.dimensions < 2) throw InputError{"a space needs two --dimensions or more.", "The usual number is 300."};
  if (settings.starts_from_previous &&
      (settings.seeds > 1 || settings.vectors == Vectors::cooccurrence || settings.vectors == Vectors::thesaurus)) {
    throw InputError{"--start previous follows one training through the epochs.",
                     "Leave out --seeds and --vectors, or give --start fresh."};
  }
}

}  // namespace

std::string_view name_of(Precision precision) {
  return split(option_named("precision").value, "|").at(static_cast<std::size_t>(precision));
}

Settings::Settings(const Values& given)
    : values{given},
      corpus{given["corpus"]},
      out{given["out"]},
      words{listed(given["words"])},
      max_words{std::stoi(given["max-words"])},
      min_uses{parse_number<int>(given["min-uses"])},
      max_uses{parse_number<int>(given["max-uses"])},
      format{chosen<Format>(given, "format")},
      encoding{given["encoding"]},
      metadata{given["metadata"]},
      text_column{given["text-column"]},
      date_column{given["date-column"]},
      id_column{given["id-column"]},
      token_columns{given["token-columns"]},
      year_from{chosen<YearFrom>(given, "year-from")},
      date_order{chosen<io::DateOrder>(given, "date-order")},
      skip_undated{given["undated"] == "skip"},
      keep_repeats{given["repeats"] == "keep"},
      language{given["language"]},
      spellings{given["spellings"]},
      lemmas{given["lemmas"]},
      compounds{given["compounds"]},
      model{given["model"]},
      inventories{listed(given["inventory"], "\n")},
      corrections{given["corrections"]},
      method{chosen<Method>(given, "method")},
      induce{chosen<Induce>(given, "induce")},
      sample_model{unless_none(given["sample-model"])},
      layers{parse_number<int>(given["layers"])},
      precision{chosen<Precision>(given, "precision")},
      device{chosen<Device>(given, "device")},
      threads{parse_number<int>(given["threads"])},
      save_every{std::stoi(given["save-every"])},
      hang_after{std::stoi(given["hang-after"])},
      requeues{given["on-stop"] == "requeue"},
      epoch_years{std::stoi(given["epoch-years"])},
      epoch_months{parse_number<int>(given["epoch-months"])},
      periods{parse_periods(given["periods"])},
      fine_senses{given["senses"] == "fine"},
      groups{given["groups"]},
      checked{given["checked"]},
      where{unless_none(given["where"])},
      split{unless_none(given["split"])},
      control{given["control"]},
      min_confidence{parse_number<double>(given["min-confidence"]).value_or(0)},
      false_discovery_rate{parse_number<double>(given["fdr"]).value_or(0)},
      reference{given["reference"]},
      focus{given["focus"]},
      vectors{chosen<Vectors>(given, "vectors")},
      on_lemmas{given["units"] == "lemmas"},
      on_senses{given["units"] == "senses"},
      dimensions{std::stoi(given["dimensions"])},
      window{std::stoi(given["window"])},
      negatives{std::stoi(given["negatives"])},
      passes{std::stoi(given["passes"])},
      min_count{std::stoi(given["min-count"])},
      vocabulary{std::stoi(given["vocabulary"])},
      subsample{parse_number<double>(given["subsample"]).value_or(0)},
      seed{std::stoi(given["seed"])},
      seeds{std::stoi(given["seeds"])},
      starts_from_previous{given["start"] == "previous"},
      ngram_words{std::stoi(given["ngram-words"])},
      spaces{given["spaces"]},
      map{chosen<MapChoice>(given, "map")},
      anchors{given["anchors"]},
      clusters{parse_number<int>(given["clusters"])},
      counts{given["counts"]} {
  check(*this);
}

}  // namespace sensedrift::config
