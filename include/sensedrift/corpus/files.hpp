#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace sensedrift::corpus {

/// What is no part of the text, by the reason.
struct LeftOut {
  struct Group {
    std::string noun;
    std::string reason;
    std::uint64_t count = 0;
    std::string example;
  };

  std::vector<Group> groups;  ///< By noun and reason.

  void add(const Group& group);
  void add(const LeftOut& other);

  /// "3 files: 2 hidden (.DS_Store, ...), 1 empty (1850.txt); 1 document: ...", or nothing if there is none.
  [[nodiscard]] std::string summary() const;
};

/// Why a file of this name is no document; empty if it may be one.
std::string reason_to_leave_out(const std::string& name);

struct CorpusFile {
  std::string path;
  std::string name;  ///< Its path inside the corpus folder; empty if it is the whole corpus.
  std::uint64_t size = 0;
  std::int64_t modified = 0;

  [[nodiscard]] std::string own_name() const {
    return name.empty() ? std::filesystem::path{path}.filename().string() : name;
  }
};

/// A file that has been written to since it was listed is an InputError.
void check_unchanged(const CorpusFile& file);

/// Of their names, sizes and times.
std::uint64_t hash_of_files(std::span<const CorpusFile> files);

/// The files of a corpus, by name, before any archive is opened. Run folders inside it are passed over.
std::vector<CorpusFile> list_files(const std::filesystem::path& corpus, const std::string& run_marker);

}  // namespace sensedrift::corpus
