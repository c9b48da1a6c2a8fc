#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace sensedrift {

/// A folder of work in progress, which outlives a kill. An item is bytes in one or more parts, each with a checksum.
/// Nothing is synced, so after the death of a node an item may be damaged; it then counts as missing.
class Shelf {
 public:
  /// No file of the user's is taken for an item.
  static constexpr std::string_view extension = ".sensedrift-scratch";

  explicit Shelf(std::filesystem::path folder) : folder_{std::move(folder)} {}

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path file(const std::string& name) const;

  void put(const std::string& name, std::span<const std::string_view> parts) const;
  /// It reads the whole item.
  [[nodiscard]] bool has(const std::string& name) const;
  /// A damaged item is deleted before the error is thrown.
  [[nodiscard]] std::string get(const std::string& name, std::size_t part = 0) const;

  /// Deletes the items whose names start so, and then the folder if it is empty and there was no `prefix`.
  void clear(std::string_view prefix = {}) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace sensedrift
