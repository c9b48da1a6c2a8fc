#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sensedrift {

/// Opens a file in binary mode, or throws an InputError that says why it cannot.
std::ifstream open_input(const std::filesystem::path& file);

/// Every chunk but the last has the same size.
void read_in_chunks(const std::filesystem::path& file, const std::function<void(std::string_view)>& consume);

std::string read_file(const std::filesystem::path& file);

/// Fewer bytes if the file ends before.
std::string read_at(std::istream& stream, std::uint64_t position, std::size_t size);

/// A file's bytes, which are read as they are touched. Copies share them.
class MappedFile {
 public:
  MappedFile() = default;
  explicit MappedFile(const std::filesystem::path& file);

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  std::shared_ptr<const void> region_;
  std::string_view bytes_;
};

/// The files at any depth with this extension, sorted. None if the folder is missing.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder, std::string_view extension);

/// A new folder among the system's temporary files. It goes away with the object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// A file that is written under a temporary name, and appears whole or not at all.
class AtomicFile {
 public:
  static constexpr std::string_view temporary_extension = ".incomplete";

  /// Makes the parent folders.
  explicit AtomicFile(std::filesystem::path target);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }

  /// Call after closing the temporary file.
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
};

/// Writes atomically.
void write_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);
void write_file(const std::filesystem::path& file, std::string_view content);

}  // namespace sensedrift
