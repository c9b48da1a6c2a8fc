#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

/// A file is attributes, arrays, and tables: groups with an array for each column. `Writer` and `Reader` have the
/// same calls, so one function describes a layout for both. Every array has a checksum. Any thread may use them.
namespace sensedrift::store {

/// Every file carries it. A file of a later format is refused.
constexpr std::uint64_t format_version = 1;

template <class Row, class Value>
struct Column {
  const char* name;
  Value Row::* member;
};

template <class Row, class Value>
Column(const char*, Value Row::*) -> Column<Row, Value>;

enum class NumberType : std::uint8_t { i8, u8, i16, u16, i32, u32, u64, f32, f64 };

/// How one value of an array is stored: as `width` numbers.
template <class Value>
struct Stored {
  static constexpr std::size_t width = 1;
  static constexpr NumberType type = [] {
    constexpr bool is_signed = std::is_signed_v<Value>;
    if (std::is_floating_point_v<Value>) return sizeof(Value) == 4 ? NumberType::f32 : NumberType::f64;
    if (sizeof(Value) == 1) return is_signed ? NumberType::i8 : NumberType::u8;
    if (sizeof(Value) == 2) return is_signed ? NumberType::i16 : NumberType::u16;
    if (sizeof(Value) == 4) return is_signed ? NumberType::i32 : NumberType::u32;
    return NumberType::u64;
  }();
};

template <class Number, std::size_t Size>
struct Stored<std::array<Number, Size>> {
  static constexpr std::size_t width = Size;
  static constexpr NumberType type = Stored<Number>::type;
};

class Writer {
 public:
  /// The file appears only at `commit`.
  Writer(const std::filesystem::path& file, const std::string& kind);
  ~Writer();
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  /// For an array that an earlier file of this format may lack.
  static bool has(const std::string& /*name*/) { return true; }

  void attribute(const std::string& name, std::uint64_t value);
  void attribute(const std::string& name, std::int32_t value);
  void attribute(const std::string& name, float value);
  void attribute(const std::string& name, const std::string& value);

  /// With `width` values in a row. A second call for an array of numbers appends to it.
  template <class Value>
  void array(const std::string& name, const std::vector<Value>& values, std::size_t width = 1) {
    numbers(name, Stored<Value>::type, values.data(), values.size() / width, width * Stored<Value>::width);
  }
  void array(const std::string& name, const std::vector<std::string>& values);

  /// As an array of bytes.
  void text(const std::string& name, const std::string& text) {
    numbers(name, NumberType::u8, text.data(), text.size(), 1);
  }

  template <class Row, class... Columns>
  void table(const std::string& name, const std::vector<Row>& rows, Columns... columns) {
    (column(name, rows, columns), ...);
  }

  void commit();

 private:
  template <class Row, class Owner, class Value>
  void column(const std::string& table, const std::vector<Row>& rows, Column<Owner, Value> column) {
    std::vector<Value> values;
    values.reserve(rows.size());
    for (const auto& row : rows) values.push_back(row.*column.member);
    array(table + "/" + column.name, values);
  }

  void numbers(const std::string& name, NumberType type, const void* data, std::size_t rows, std::size_t width);

  struct File;
  std::unique_ptr<File> file_;
};

/// Throws `DamagedFile` wherever the file is not what it should be.
class Reader {
 public:
  Reader(const std::filesystem::path& file, const std::string& kind);
  ~Reader();
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  /// Reads every attribute and every array, a part at a time. An empty `kind` in the constructor accepts any.
  void check_all();

  /// From now on, reads only these rows of every array of numbers.
  void select(std::size_t first, std::size_t count) { selection_ = {first, count}; }
  void select_all() { selection_.reset(); }

  bool has(const std::string& name);

  void attribute(const std::string& name, std::uint64_t& value);
  void attribute(const std::string& name, std::int32_t& value);
  void attribute(const std::string& name, float& value);
  void attribute(const std::string& name, std::string& value);

  /// The file knows the width.
  template <class Value>
  void array(const std::string& name, std::vector<Value>& values, std::size_t /*width*/ = 1) {
    constexpr auto width = Stored<Value>::width;
    values.resize((count(name) + width - 1) / width);
    numbers(name, Stored<Value>::type, values.data());
  }
  void array(const std::string& name, std::vector<std::string>& values);

  void text(const std::string& name, std::string& text) {
    text.resize(count(name));
    numbers(name, NumberType::u8, text.data());
  }

  template <class Row, class... Columns>
  void table(const std::string& name, std::vector<Row>& rows, Columns... columns) {
    (column(name, rows, columns), ...);
  }

 private:
  template <class Row, class Owner, class Value>
  void column(const std::string& table, std::vector<Row>& rows, Column<Owner, Value> column) {
    std::vector<Value> values;
    array(table + "/" + column.name, values);
    rows.resize(values.size());
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row].*column.member = std::move(values[row]);
  }

  std::size_t count(const std::string& name);
  void numbers(const std::string& name, NumberType type, void* data);

  struct File;
  std::unique_ptr<File> file_;
  std::optional<std::pair<std::size_t, std::size_t>> selection_;
};

}  // namespace sensedrift::store
