#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/config/settings.hpp"
#include "sensedrift/inventory/inventory.hpp"
#include "sensedrift/text/lemmatizer.hpp"

namespace sensedrift::testing {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

/// A fresh folder that goes away with the object.
class Scratch : public TemporaryFolder {
 public:
  fs::path operator/(const std::string& name) const { return path() / name; }

  fs::path write(const std::string& name, std::string_view content) const;  // NOLINT(modernize-use-nodiscard)
};

fs::path source_folder();
fs::path build_folder();

/// A file of SENSEDRIFT_TEST_DATA; empty if that is not set.
fs::path test_data(const std::string& name);

/// With SENSEDRIFT_TEST_THOROUGH, the few long tests take all their data, and not a part.
bool is_thorough();

using Options = std::map<std::string, std::string>;

/// Paths start from `folder`.
config::Settings settings_with(const Options& options, const fs::path& folder = {});

const inventory::Inventory& wordnet();

/// With WordNet for English, and otherwise with no lemmas.
const text::Lemmatizer& lemmatizer_for(const std::string& code);
const text::Lemmatizer& english();

/// bert-base-uncased.
fs::path real_model();

/// The message of the InputError that `action` throws, or a word to the effect that it threw none.
std::string input_error(const std::function<void()>& action);

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a line of bash in a folder. `sensedrift` and `ranks N` (for mpirun) are commands there, and
/// so are those of tests/program/waiting.sh.
Outcome shell(const fs::path& folder, const std::string& command);

/// The same, for a command that has to succeed. Returns its standard output.
std::string succeed(const fs::path& folder, const std::string& command);

using TableRow = std::map<std::string, std::string>;

std::vector<TableRow> parse_table(std::string_view text);

/// All tables of a run folder, by name.
std::map<std::string, std::string> tables_of(const fs::path& run);

}  // namespace sensedrift::testing
