#include <algorithm>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/io/table_reader.hpp"
#include "sensedrift/io/table_writer.hpp"
#include "sensedrift/pipeline/attempt.hpp"
#include "sensedrift/pipeline/carry.hpp"
#include "sensedrift/store/checksums.hpp"

// Only files and columns that are known to have no sentences are copied, so nothing that a user has added goes along.
namespace sensedrift::pipeline {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view of_induced = "word sense pos label gloss usage uses nearest_sense source";
constexpr std::string_view of_new_senses =
    "rank word proposal verdict gloss pos context_words score uses reference_share focus_share reference focus "
    "nearest_sense nearest_gloss fit earliest_year earliest_source sources";

void copy_columns(const fs::path& file, std::string_view columns, std::ostream& out) {
  const auto names = split(columns, " ");
  std::vector<std::string> keys(names.size());
  std::ranges::transform(names, keys.begin(), io::column_key);
  io::write_cells(out, std::vector<io::Cell>{names.begin(), names.end()});
  const auto copy = [&](const io::Cells& cells, const io::TextReader& /*text*/) {
    io::write_cells(out, std::vector<io::Cell>{cells.begin(), cells.end()});
  };
  io::read_table(file, keys, copy, 2);
}

std::vector<fs::path> files_without_text(const store::RunFolder& folder) {
  auto files = folder.records();
  std::erase_if(files, [&](const fs::path& file) { return file.string().starts_with(folder.text().string() + "/"); });
  files.push_back(folder.settings());
  for (const auto& place : folder.table_folders()) {
    const auto tables = store::listed_in(place);
    for (const auto& table : tables) {
      if (!store::is_intact(table)) {
        throw InputError{table.string() + " is not as it was written.", "sensedrift run writes it anew."};
      }
      if (table != folder.induced()) files.push_back(table);
    }
    if (!tables.empty()) files.push_back(place / store::checksums_name);
  }
  // The error of a job that failed may quote the corpus.
  for (const auto& log : store::JobLog::all_in(folder)) {
    const auto record = log.record();
    if (record && record->state != JobState::failed) {
      std::ranges::move(log.files(record->ranks), std::back_inserter(files));
    }
  }
  return files;
}

}  // namespace

void copy_without_text(const store::RunFolder& folder, const fs::path& target) {
  refuse_if_busy(folder);
  const auto files = files_without_text(folder);
  write_folder(target, [&](const fs::path& root) {
    Progress progress{"Copying", files.size()};
    for (const auto& file : files) {
      copy_with_time(file, root / file.lexically_relative(folder.root()));
      progress.advance();
    }
    const store::RunFolder copy{root};
    if (fs::exists(folder.induced())) {
      store::write_listed(copy.induced(), [&](std::ostream& out) { copy_columns(folder.induced(), of_induced, out); });
    }
    if (fs::exists(folder.new_senses())) {
      write_file(copy.new_senses(), [&](std::ostream& out) { copy_columns(folder.new_senses(), of_new_senses, out); });
    }
  });
}

}  // namespace sensedrift::pipeline
