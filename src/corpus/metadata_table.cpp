#include "sensedrift/corpus/metadata_table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "corpus/columns.hpp"
#include "corpus/formats.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/base/unicode.hpp"

namespace sensedrift::corpus {
namespace {

/// A spreadsheet makes 7 or 7.0 of the name 007.
std::string key_of(std::string_view name) {
  auto key = unicode::fold(io::without_compression(std::string{trim(name)}));
  std::ranges::replace(key, '\\', '/');
  while (key.starts_with("./") || key.starts_with('/')) key.erase(0, key.find('/') + 1);
  while (key.ends_with('/')) key.pop_back();
  static const auto extensions = split(".txt .text .md .xml .tei .conllu .conll .vrt .vert .json .0", " ");
  if (std::ranges::any_of(extensions, [&](auto extension) { return key.ends_with(extension); })) {
    key.erase(key.rfind('.'));
  }
  const auto own = key.rfind('/') + 1;
  if (key.find_first_not_of("0123456789", own) == std::string::npos) {
    while (key.size() > own + 1 && key[own] == '0') key.erase(own, 1);
  }
  return key;
}

std::optional<std::size_t> key_column(const Columns& columns, bool is_meant) {
  if (!is_meant) return columns.text ? std::nullopt : columns.id;
  if (columns.id || !(columns.date || columns.year)) return columns.id;
  if (const auto column = io::find_column(columns.names, "name|story|text")) return column;
  for (std::size_t column = 0; column < columns.names.size(); ++column) {
    if (column != columns.date && column != columns.year && !columns.names[column].empty()) return column;
  }
  return std::nullopt;
}

}  // namespace

bool MetadataTable::add(io::Member& file, const config::Settings& settings, bool is_meant) {
  bool found = false;
  const bool is_coha_sources = coha::is_sources(file.name) && !file.name.contains("utf8");
  const auto encoding = is_coha_sources ? encoding_of(settings, "cp1252")
                        : is_meant      ? io::Encoding{}
                                        : encoding_of(settings);
  io::for_each_sheet(file, encoding, [&](io::TextReader& text) {
    auto table = io::Table::find(text, [&](const io::Cells& names) {
      return names.size() > 1 && key_column({names, settings}, is_meant).has_value();
    });
    if (!table) return;
    Columns columns{table->names(), settings};
    const auto key = key_column(columns, is_meant).value_or(0);
    columns.id = key;
    found = true;
    while (const auto cells = table->next_row()) {
      if ((*cells)[key].empty()) continue;
      rows_.push_back({(*cells)[key], text.place(), columns.date_in(*cells), columns.metadata_in(*cells)});
      index(static_cast<std::uint32_t>(rows_.size() - 1));
    }
  });
  return found;
}

void MetadataTable::index(std::uint32_t row) {
  const auto key = key_of(rows_[row].key);
  by_key_[key].push_back(row);
  for (auto slash = key.find('/'); slash != std::string::npos; slash = key.find('/', slash + 1)) {
    by_end_of_key_[key.substr(slash + 1)].push_back(row);
  }
}

const MetadataTable::Row* MetadataTable::find(const std::string& key, const Document& document) {
  const auto in = [&](const auto& index, std::string_view wanted) {
    const auto found = index.find(wanted);
    return found == index.end() ? nullptr : &found->second;
  };
  const auto* rows = in(by_key_, key);
  if (rows == nullptr) rows = in(by_end_of_key_, key);
  for (auto slash = key.find('/'); rows == nullptr && slash != std::string::npos; slash = key.find('/', slash + 1)) {
    rows = in(by_key_, std::string_view{key}.substr(slash + 1));
  }
  if (rows == nullptr) return nullptr;
  const Row* first = nullptr;
  for (const auto index : *rows) {
    auto& row = rows_[index];
    row.is_used = true;
    if (first == nullptr || first->date.empty()) first = &row;
    if (row.date.empty() || row.date == first->date) continue;
    throw InputError{fmt::format("{} has the date {} in {}, and {} in {}.", document.place, first->date, first->place,
                                 row.date, row.place),
                     "Delete one of the rows, or name each file with its folder."};
  }
  return first;
}

const MetadataTable::Row* MetadataTable::find(const Document& document) {
  if (rows_.empty()) return nullptr;
  if (const auto* row = document.key.empty() ? nullptr : find(key_of(document.key), document)) return row;
  for (auto path = document.file;; path.erase(path.rfind('/'))) {
    if (const auto* row = find(key_of(path), document)) return row;
    if (!path.contains('/')) return nullptr;
  }
}

}  // namespace sensedrift::corpus
