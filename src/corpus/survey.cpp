#include "sensedrift/corpus/survey.hpp"

#include <algorithm>
#include <set>

#include "corpus/formats.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/base/unicode.hpp"

namespace sensedrift::corpus {
namespace {

bool may_be_metadata(const std::string& name) {
  const auto folded = unicode::fold(std::filesystem::path{name}.filename().string());
  return is_table_name(name) || coha::is_sources(name) || folded.starts_with("metadata");
}

}  // namespace

Survey survey(const std::vector<CorpusFile>& files, const config::Settings& settings) {
  Survey survey;
  auto& around = survey.surroundings;
  if (!settings.metadata.empty()) {
    io::with_file(settings.metadata, [&](io::Member& file) {
      if (survey.metadata.add(file, settings, true)) return;
      throw InputError{file.place + " has no header with a column of file names and one of dates.",
                       "Head them \"file\" and \"date\", or name them with --id-column and --date-column."};
    });
  }
  std::set<std::string_view> names;
  for (const auto& file : files) names.insert(file.name);
  const auto lists_files = [&](io::Member& table) {
    const auto start = table.peek(2000);
    return std::ranges::any_of(split(start, "\t,;\"\r\n"), [&](std::string_view cell) {
      const auto name = table.name.substr(0, table.name.rfind('/') + 1).append(cell);
      return !cell.starts_with('.') && cell.contains('.') && cell.size() < 200 && name != table.name &&
             names.contains(name);
    });
  };
  for (const auto& file : files) {
    const auto look_at = [&](const std::string& name) {
      if (!reason_to_leave_out(name).empty()) return false;
      if (coha::is_lexicon(name)) around.lexicon_file = file;
      if (auto part = coha::edition_of(name, "wlp");
          !part.empty() && !std::ranges::contains(around.tagged_coha_parts, part)) {
        around.tagged_coha_parts.push_back(std::move(part));
      }
      const auto part = semeval_part(settings.corpus.filename().string() + "/" + name);
      around.is_semeval |= !part.empty();
      around.has_semeval_tokens |= part == "token";
      return settings.metadata.empty() && may_be_metadata(name);
    };
    if (!look_at(file.own_name()) &&
        !(io::is_archive_name(file.path) && reason_to_leave_out(file.own_name()).empty())) {
      continue;
    }
    io::for_each_member(file.path, file.name, look_at, [&](io::Member& member) {
      if (may_be_metadata(member.name) && survey.metadata.add(member, settings, lists_files(member))) {
        around.metadata_files.push_back(member.name);
      }
    });
  }
  std::ranges::sort(around.metadata_files);
  return survey;
}

}  // namespace sensedrift::corpus
