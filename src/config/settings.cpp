#include "sensedrift/config/settings.hpp"

#include <algorithm>

#include "sensedrift/base/installation.hpp"
#include "sensedrift/base/strings.hpp"

namespace sensedrift::config {
namespace {

template <class Choice>
Choice chosen(const Values& values, std::string_view name) {
  const auto choices = split(option_named(name).value, "|");
  return static_cast<Choice>(std::ranges::find(choices, values[name]) - choices.begin());
}

std::vector<std::string> listed(const std::string& joined) {
  const auto parts = split(joined, ",");
  return {parts.begin(), parts.end()};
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
      format{chosen<Format>(given, "format")},
      encoding{given["encoding"]},
      year_from{chosen<YearFrom>(given, "year-from")},
      language{given["language"]},
      model{given["model"]},
      inventory{given.has("inventory") ? std::filesystem::path{given["inventory"]} : data_folder() / "inventory"},
      method{chosen<Method>(given, "method")},
      precision{chosen<Precision>(given, "precision")},
      device{chosen<Device>(given, "device")},
      threads{parse_number<int>(given["threads"])},
      save_every{std::stoi(given["save-every"])},
      epoch_years{std::stoi(given["epoch-years"])},
      reference{parse_number<int>(given["reference"])},
      focus{parse_number<int>(given["focus"])},
      counts{given["counts"]} {}

}  // namespace sensedrift::config
