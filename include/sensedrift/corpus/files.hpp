#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace sensedrift::corpus {

/// Files that are no documents, by the reason.
class LeftOut {
 public:
  /// Whether a file of this name may be a document. If not, it is counted here.
  bool admits(const std::string& name);

  void add(const std::string& reason, const std::string& name);

  /// "3 files: 2 hidden (.DS_Store, ...), 1 empty (1850.txt)", or nothing if there is none.
  [[nodiscard]] std::string summary() const;

 private:
  struct Group {
    std::uint64_t count = 0;
    std::string example;
  };
  std::map<std::string, Group> groups_;
};

struct CorpusFile {
  std::filesystem::path path;
  std::string name;  ///< Its path inside the corpus folder; empty if it is the whole corpus.
  std::uint64_t size = 0;
  std::int64_t modified = 0;
};

/// The files of a corpus, by name, before any archive is opened. Run folders inside it are passed over.
std::vector<CorpusFile> list_files(const std::filesystem::path& corpus, const std::string& run_marker);

}  // namespace sensedrift::corpus
