#include "support/support.hpp"

#include <cstdlib>
#include <stdexcept>

#include <fmt/format.h>
#include <sys/wait.h>

#include "sensedrift/base/installation.hpp"
#include "sensedrift/config/language_file.hpp"
#include "sensedrift/fetch/hub.hpp"
#include "sensedrift/io/table_reader.hpp"

namespace sensedrift::testing {

fs::path Scratch::write(const std::string& name, std::string_view content) const {
  fs::create_directories((path() / name).parent_path());
  std::ofstream{path() / name, std::ios::binary} << content;
  return path() / name;
}

fs::path source_folder() { return SOURCE_FOLDER; }
fs::path build_folder() { return BUILD_FOLDER; }

fs::path test_data(const std::string& name) {
  const auto folder = environment_variable("SENSEDRIFT_TEST_DATA");
  return folder ? fs::path{*folder} / name : fs::path{};
}

bool is_thorough() { return environment_variable("SENSEDRIFT_TEST_THOROUGH").has_value(); }

const inventory::Inventory& wordnet() {
  static const auto folder = data_folder() / "inventory";
  static const inventory::Inventory inventory{{&folder, 1}, Language{}, folder};
  return inventory;
}

config::Settings settings_with(const Options& options, const fs::path& folder) {
  config::Values values;
  for (const auto& [name, value] : options) values.set(name, value, folder);
  return config::Settings{values};
}

const text::Lemmatizer& lemmatizer_for(const std::string& code) {
  static std::map<std::string, Language> languages;
  static std::map<std::string, text::Lemmatizer> all;
  if (!all.contains(code)) {
    languages[code] = config::read_language(settings_with({{"language", code}}));
    all.try_emplace(code, languages[code], code == "en" ? wordnet().lexicon() : Lexicon{});
  }
  return all.at(code);
}

const text::Lemmatizer& english() { return lemmatizer_for("en"); }

fs::path real_model() { return fetch::model_folder("bert-base-uncased"); }

std::string input_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

Outcome shell(const fs::path& folder, const std::string& command) {
  const Scratch scratch;
  // Tests share a cache of their own, which the real model's calibration is worth.
  scratch.write("script", fmt::format(R"(set -o pipefail
export PATH='{0}/bin':$PATH SENSEDRIFT_CACHE='{0}/tests/cache'
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
ranks() {{ timeout 300 '{1}' --oversubscribe -n "$@"; }}
source '{4}/tests/program/waiting.sh'
cd '{2}' || exit
{3}
)",
                                      BUILD_FOLDER, MPIRUN, folder.string(), command, SOURCE_FOLDER));
  const auto line = fmt::format("bash '{0}/script' >'{0}/out' 2>'{0}/err' </dev/null", scratch.path().string());
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(scratch / "out"), read_file(scratch / "err")};
}

std::string succeed(const fs::path& folder, const std::string& command) {
  const auto outcome = shell(folder, command);
  if (outcome.status != 0) {
    throw std::runtime_error{fmt::format("{}\nended with {}:\n{}", command, outcome.status, outcome.err)};
  }
  return outcome.out;
}

std::vector<TableRow> parse_table(std::string_view text) {
  const auto header = io::take_row(text, '\t');
  std::vector<TableRow> rows;
  while (!text.empty()) {
    const auto cells = io::take_row(text, '\t');
    EXPECT_EQ(cells.size(), header.size());
    auto& row = rows.emplace_back();
    for (std::size_t column = 0; column < std::min(cells.size(), header.size()); ++column) {
      row[header[column]] = cells[column];
    }
  }
  return rows;
}

std::map<std::string, std::string> tables_of(const fs::path& run) {
  std::map<std::string, std::string> tables;
  for (const auto& file : files_under(run / "tables", ".tsv")) tables[file.filename()] = read_file(file);
  if (tables.empty()) throw std::runtime_error{run.string() + " has no tables"};
  return tables;
}

}  // namespace sensedrift::testing
