#include "sensedrift/store/run_folder.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/base/hash.hpp"

namespace sensedrift::store {
namespace fs = std::filesystem;
namespace {

/// "plan.h5.0badf00d.incomplete", as `AtomicFile` names it.
bool is_own_temporary(const fs::path& file) {
  const auto suffix = file.stem().extension().string();
  const auto type = file.stem().stem().extension();
  return file.extension() == AtomicFile::temporary_extension && suffix.size() == 9 &&
         suffix.find_first_not_of("0123456789abcdef", 1) == std::string::npos &&
         (type == ".h5" || type == ".tsv" || type == ".toml" || type == ".sort");
}

}  // namespace

fs::path RunFolder::shard(const ShardEntry& shard) const {
  return text() / std::to_string(shard.year) / (hex(shard.id) + ".h5");
}

fs::path RunFolder::blocks(std::uint64_t made_from) const { return blocks() / hex(made_from); }

void RunFolder::check_usable() const {
  if (fs::exists(settings())) return;
  if (fs::exists(root_) && !fs::is_directory(root_)) {
    throw InputError{root_.string() + " is a file.", "Give --out a folder."};
  }
  for (const auto& own : {catalog(), text(), plan(), senses(), blocks(), results(), tables()}) {
    if (!fs::exists(own)) continue;
    throw InputError{fmt::format("{} exists, and {} is no run folder.", own.string(), root_.string()),
                     "Give --out a new folder, so that nothing of yours is overwritten."};
  }
}

void RunFolder::remove_incomplete_files() const {
  std::vector<fs::path> files{fs::directory_iterator{root_}, {}};
  for (const auto& folder : {text(), blocks(), tables()}) {
    std::ranges::move(files_under(folder, AtomicFile::temporary_extension), std::back_inserter(files));
  }
  for (const auto& file : files) {
    if (is_own_temporary(file)) fs::remove(file);
  }
}

}  // namespace sensedrift::store
