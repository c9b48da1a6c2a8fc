#include <algorithm>

#include <fmt/format.h>

#include "pipeline/epoch_sources.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/corpus/dates.hpp"
#include "sensedrift/io/dates.hpp"
#include "sensedrift/spaces/word2vec_file.hpp"
#include "sensedrift/store/spaces.hpp"

namespace sensedrift::pipeline {
namespace fs = std::filesystem;
namespace {

/// Raise it when the same file gives another space.
constexpr int revision = 1;

constexpr const char* naming =
    "Give --spaces a folder with one word2vec file for each epoch, such as 1850.bin and 1900.txt.";

struct SpaceFile {
  corpus::CorpusFile file;
  SpaceEntry entry;
};

Date date_of(const corpus::CorpusFile& file, const config::Settings& settings) {
  const auto stem = fs::path{io::without_compression(file.own_name())}.stem().string();
  for (const auto& period : settings.periods) {
    if (unicode::fold(period.name) == unicode::fold(stem)) return period.date;
  }
  try {
    return corpus::NameDater{settings.year_from, settings.date_order}.date_of(file.own_name(), file.path);
  } catch (const InputError&) {
    throw InputError{file.path + " does not have one clear year in its name.",
                     "Name it like 1850.bin, say which year with --year-from, or date its name with --periods."};
  }
}

std::vector<SpaceFile> space_files(const config::Settings& settings) {
  if (!fs::exists(settings.spaces)) throw InputError{settings.spaces.string() + " does not exist.", naming};
  std::vector<SpaceFile> found;
  for (const auto& file : corpus::list_files(settings.spaces, store::RunFolder::marker)) {
    if (!corpus::reason_to_leave_out(file.own_name()).empty()) continue;
    const auto date = date_of(file, settings);
    const auto period = std::ranges::find(settings.periods, date, &Period::date);
    const bool is_years = date.last - date.first >= 364;
    const auto name = period != settings.periods.end() ? period->name
                      : is_years                       ? std::to_string(year_of(date.first))
                                                       : io::to_text(date);
    found.push_back(
        {file, {name, date.first, date.last, not_available, hash_of(revision, corpus::hash_of_files({&file, 1}))}});
  }
  if (found.empty()) throw InputError{settings.spaces.string() + " has no files.", naming};
  std::ranges::stable_sort(found, {}, [](const SpaceFile& own) { return own.entry.first_day; });
  const auto twice = std::ranges::adjacent_find(
      found, [](const auto& first, const auto& second) { return first.entry.last_day >= second.entry.first_day; });
  if (twice != found.end()) {
    throw InputError{fmt::format("{} and {} are of the same time.", twice[0].file.path, twice[1].file.path), naming};
  }
  return found;
}

}  // namespace

SpaceList import_spaces(Study& study, ranks::Crew& crew) {
  const auto files = crew.from_first([&] { return space_files(study.settings()); });
  crew.each("Importing spaces", files.size(), [&](std::size_t index) {
    const auto& [file, entry] = files[index];
    if (fs::exists(study.folder().space(entry.id))) return;
    io::with_file(file.path, [&](io::Member& member) {
      auto space = spaces::read_word2vec(member);
      space.made_from = files[index].entry.id;
      store::write_space(study.folder().space(space.made_from), space);
    });
  });
  SpaceList list;
  for (const auto& file : files) list.spaces.push_back(file.entry);
  return list;
}

}  // namespace sensedrift::pipeline
