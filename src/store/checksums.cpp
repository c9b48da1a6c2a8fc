#include "sensedrift/store/checksums.hpp"

#include <fstream>
#include <map>
#include <mutex>

#include "sensedrift/base/digest.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/store/run_folder.hpp"

namespace sensedrift::store {
namespace fs = std::filesystem;
namespace {

/// By file name.
using Checksums = std::map<std::string, std::string>;

Checksums read_checksums(const fs::path& folder) {
  Checksums checksums;
  const auto text = fs::exists(folder / checksums_name) ? read_file(folder / checksums_name) : "";
  for (const auto line : split(text, "\n")) {
    const auto words = split(line, " ");
    if (words.size() == 2) checksums[fs::path{words[1]}.filename()] = words[0];
  }
  return checksums;
}

/// An empty checksum takes the file off the list.
void list(const fs::path& file, const std::string& checksum) {
  static std::mutex mutex;
  const std::scoped_lock lock{mutex};
  auto checksums = read_checksums(file.parent_path());
  if (std::exchange(checksums[file.filename()], checksum) == checksum) return;
  std::string text;
  for (const auto& [name, own] : checksums) {
    if (!own.empty()) text.append(own).append("  ").append(name).append("\n");
  }
  if (text.empty()) return void(fs::remove(file.parent_path() / checksums_name));
  write_file(file.parent_path() / checksums_name, text);
}

}  // namespace

void write_listed(const fs::path& file, const std::function<void(std::ostream&)>& write) {
  AtomicFile atomic{file};
  std::ofstream stream{atomic.temporary(), std::ios::binary};
  if (stream) write(stream);
  close(stream, file);
  // A kill between these leaves no table at all, and so none that seems to be edited.
  if (keep_if_intact(file)) fs::remove(file);
  list(file, digest_of(atomic.temporary()));
  atomic.commit();
}

void remove_listed(const fs::path& file) {
  if (keep_if_intact(file)) fs::remove(file);
  list(file, "");
}

std::vector<fs::path> listed_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const auto& [name, checksum] : read_checksums(folder)) files.push_back(folder / name);
  return files;
}

bool is_intact(const fs::path& file) {
  return fs::exists(file) && read_checksums(file.parent_path())[file.filename()] == digest_of(file);
}

bool keep_if_intact(const fs::path& file) {
  if (is_intact(file)) return true;
  if (fs::exists(file)) note(file.string() + " is not as it was written, and is kept as " + set_aside(file).string());
  return false;
}

}  // namespace sensedrift::store
