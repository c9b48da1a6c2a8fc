#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/pages.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/records/induction.hpp"
#include "sensedrift/store/logs.hpp"

namespace sensedrift::report {
namespace {

using nlohmann::json;

/// A report is sent to others, so it names files without their folders.
std::string without_folders(const std::string& value) {
  const auto name_of = [](std::string_view path) {
    return path.starts_with('/') ? path.substr(path.rfind('/') + 1) : path;
  };
  return fmt::format("{}", fmt::join(split(value, "\n") | std::views::transform(name_of), ", "));
}

std::map<std::string, std::string> settings_of(const config::Values& values, const Results& results) {
  std::map<std::string, std::string> settings;
  for (const auto& option : config::options()) {
    if (option.scope != config::Scope::call) settings[std::string{option.name}] = values[option.name];
  }
  // A later `align` may have changed those that the results were made with.
  for (const auto& own : results.settings) settings[own.substr(0, own.find('='))] = own.substr(own.find('=') + 1);
  std::erase_if(settings, [](const auto& own) { return own.second.empty(); });
  for (auto& [name, value] : settings) value = without_folders(value);
  if (settings.contains("periods") || settings.contains("epoch-months")) settings.erase("epoch-years");
  return settings;
}

struct Record {
  std::set<std::string> versions, devices;
  std::map<std::string, std::string> hashes;
};

/// Of all jobs in the run folder.
Record record_of(const Request& request) {
  Record all{{std::string{version()}}};
  for (const auto& log : store::JobLog::all_in(request.folder)) {
    const auto record = log.record();
    if (!record) continue;
    all.versions.insert(record->version);
    for (const auto& [name, hash] : record->hashes) all.hashes[name] = hash;
    if (const auto rank = log.rank(0); rank && rank->pieces > 0) {
      all.devices.insert(rank->device + " on " + rank->processor);
    }
  }
  if (!request.device.empty()) all.devices.insert(request.device);
  for (const auto& [name, hash] : request.hashes) all.hashes[name] = hash;
  return all;
}

/// Of the documents that count, where they are known. The outer epochs reach further.
Date span_of(const Material& material) {
  const auto& epochs = material.results.epochs;
  Date span{epochs.back().last_day, epochs.front().first_day};
  for (const auto [document, epoch] : std::views::zip(material.catalog.documents, material.results.epoch_of_document)) {
    if (epoch != no_epoch) span = {std::min(span.first, document.first_day), std::max(span.last, document.last_day)};
  }
  return span.first <= span.last ? span : Date{span.last, span.first};
}

}  // namespace

json methods_data(const Material& material, const Request& request) {
  const auto& results = material.results;
  const auto [versions, devices, hashes] = record_of(request);
  auto settings = settings_of(request.settings.values, results);
  const auto span = span_of(material);
  const auto sum = [&](double Epoch::* member) {
    const double all = std::ranges::fold_left(results.epochs | std::views::transform(member), 0.0, std::plus{});
    return all > 0 ? with_commas(static_cast<std::uint64_t>(all)) : "";
  };
  const auto when = [](bool is_so) { return is_so ? "yes" : ""; };
  const bool is_tagged = !results.shards.empty(),
             by_thesaurus = !is_tagged && request.settings.induce == config::Induce::thesaurus;
  const auto is_induced = [](const SenseSummary& sense) { return sense.usage == induced_usage; };
  const auto is_listed = [&](const SenseSummary& sense) { return !is_induced(sense) && sense.key != other_sense; };
  const bool has_spaces = !material.alignment.spaces.empty();
  const json facts{
      {"version", fmt::format("{}", fmt::join(versions, " and "))},
      {"size", sum(&Epoch::words)},
      {"documents", sum(&Epoch::documents)},
      {"epochs", count_of(results.epochs.size(), "epoch")},
      {"from", std::to_string(year_of(span.first))},
      {"to", std::to_string(year_of(span.last))},
      {"targets", count_of(results.words.size(), "word")},
      {"model", without_folders(request.model)},
      {"dictionary",
       settings.contains("inventory") && settings["inventory"] != "wordnet" ? settings["inventory"] : "WordNet 3.0"},
      {"rate", fmt::format("{:g}%", 100 * std::stod(settings["fdr"]))},
      {"devices", fmt::format("{}", fmt::join(devices, "; "))},
      {"tagged", when(is_tagged)},
      {"counted", when(!is_tagged && !by_thesaurus && !results.senses.empty())},
      {"listed", when(is_tagged && std::ranges::any_of(results.senses, is_listed))},
      {"clustered", when(is_tagged && std::ranges::any_of(results.senses, is_induced))},
      {"thesaurus", when(by_thesaurus)},
      {"tested", when(results.is_tested())},
      {"untested", when(!results.is_tested() && !results.senses.empty())},
      {"trained", when(has_spaces && request.settings.spaces.empty())},
      {"aligned", when(has_spaces)}};
  return {{"facts", facts}, {"settings", settings}, {"hashes", hashes}};
}

}  // namespace sensedrift::report
