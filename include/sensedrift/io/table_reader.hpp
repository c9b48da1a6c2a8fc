#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

/// Reads tables as people save them: separated by tabs, commas, semicolons or bars, quoted or not, with a title above
/// the header, empty rows, and columns in any order and letter case.
namespace sensedrift::io {

using Cells = std::vector<std::string>;

/// The trimmed cells of the row at the start of `text`, which moves to the next row.
/// A quotation mark that does not enclose a whole cell is an ordinary character.
Cells take_row(std::string_view& text, char separator);

struct Row {
  const std::filesystem::path& file;
  std::size_t line = 0;
  Cells cells;  ///< In the order in which the columns were asked for.

  /// Throws an InputError that names this row.
  [[noreturn]] void reject(const std::string& cause, const std::string& remedy) const;
};

/// Visits the rows under the first line that names all `columns`. Returns false if no line near the top does.
bool read_table(const std::filesystem::path& file, std::string_view text, const std::vector<std::string>& columns,
                const std::function<void(const Row&)>& visit);

}  // namespace sensedrift::io
