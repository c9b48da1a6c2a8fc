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
    constexpr std::size_t buffered = 4096;
    rows_.push_back(row);
    if (rows_.size() < buffered) return;
    // Opened each time, because there may be more spills than a process may have open files.
    std::ofstream stream{file_.temporary(), std::ios::binary | std::ios::app};
    stream.write(reinterpret_cast<const char*>(rows_.data()), bytes(rows_.size()));
    stream.close();
    if (!stream) throw std::runtime_error{"cannot write " + file_.temporary().string() + "; is the disk full?"};
    on_disk_ += rows_.size();
    rows_.clear();
  }

  /// All rows, in no order.
  [[nodiscard]] std::vector<Row> read() const {
    auto rows = rows_;
    rows.resize(rows_.size() + on_disk_);
    if (on_disk_ > 0 &&
        !open_input(file_.temporary()).read(reinterpret_cast<char*>(&rows[rows_.size()]), bytes(on_disk_))) {
      throw std::runtime_error{file_.temporary().string() + " was cut short"};
    }
    return rows;
  }

 private:
  static std::streamsize bytes(std::size_t rows) { return static_cast<std::streamsize>(rows * sizeof(Row)); }

  AtomicFile file_;
  std::vector<Row> rows_;
  std::size_t on_disk_ = 0;
};

}  // namespace sensedrift::store
