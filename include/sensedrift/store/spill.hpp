#pragma once

#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "sensedrift/base/files.hpp"

namespace sensedrift::store {

/// Rows that wait on disk for a moment. The file goes away with the object.
template <class Row>
  requires std::is_trivially_copyable_v<Row>
class Spill {
 public:
  explicit Spill(const std::filesystem::path& folder) : file_{folder / "uses.sort"} {}

  void add(const Row& row) {
    rows_.push_back(row);
    if (rows_.size() < buffered) return;
    // Opened each time, because there may be more spills than a process may have open files.
    std::ofstream stream{file_.temporary(), std::ios::binary | std::ios::app};
    stream.write(reinterpret_cast<const char*>(rows_.data()), bytes(rows_.size()));
    close(stream, file_.temporary());
    on_disk_ += rows_.size();
    rows_.clear();
  }

  /// All rows, in no order.
  void for_each(const auto& visit) const {
    for (const auto& row : rows_) visit(row);
    if (on_disk_ == 0) return;
    auto stream = open_input(file_.temporary());
    std::vector<Row> rows(buffered);
    for (std::size_t done = 0; done < on_disk_; done += buffered) {
      if (!stream.read(reinterpret_cast<char*>(rows.data()), bytes(buffered))) {
        throw std::runtime_error{file_.temporary().string() + " was cut short"};
      }
      for (const auto& row : rows) visit(row);
    }
  }

 private:
  static constexpr std::size_t buffered = 4096;

  static std::streamsize bytes(std::size_t rows) { return static_cast<std::streamsize>(rows * sizeof(Row)); }

  AtomicFile file_;
  std::vector<Row> rows_;
  std::size_t on_disk_ = 0;
};

}  // namespace sensedrift::store
