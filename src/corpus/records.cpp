// Tables and JSON, in which each row or record is a document.
#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "corpus/columns.hpp"
#include "corpus/formats.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/io/json_records.hpp"
#include "sensedrift/io/xml.hpp"

namespace sensedrift::corpus {
namespace {

/// Scraped text keeps its tags and entities.
std::string without_html(std::string_view text) {
  std::string plain;
  for (auto at = text.find_first_of("<&"); at != std::string_view::npos; at = text.find_first_of("<&")) {
    plain += text.substr(0, at);
    text.remove_prefix(at);
    const auto found = text.substr(0, text.substr(0, 500).find(text[0] == '<' ? '>' : ';') + 1);
    const auto parts = split(found.substr(0, 12), "</> ");
    const auto name = text[0] == '<' && !parts.empty() ? unicode::fold(parts[0]) : "";
    const bool is_block = is_among(name, "p br div li ul ol h1 h2 h3 h4 blockquote tr td table hr");
    const bool is_markup = is_block || is_among(name, "a b i u em strong span img sup sub font small");
    const auto original =
        is_markup || (text[0] == '&' && found.size() > 2 && found.size() <= 10) ? found : text.substr(0, 1);
    blank_out(plain, original, is_block ? "\u2029" : is_markup ? "" : io::without_entities(original));
    text.remove_prefix(original.size());
  }
  return plain.append(text);
}

void add_record(const Source& source, const Columns& columns, const io::Cells& cells, std::size_t number) {
  const bool has_id = columns.id && !cells[*columns.id].empty();
  auto document =
      source.document(has_id ? std::string{unicode::start_of(cells[*columns.id], 300)} : std::to_string(number));
  if (!columns.text || !unicode::has_word(cells[*columns.text]) || is_among(cells[*columns.text], "NA NaN NULL")) {
    return source.out.left_out.add({"document", "without text", 1, document.name()});
  }
  if (has_id) document.key = document.id;
  document.written_date = columns.date_in(cells);
  document.must_give_date = columns.date || columns.year || !source.settings.date_column.empty();
  document.metadata = columns.metadata_in(cells);
  source.out.begin(std::move(document));
  source.out.text(without_html(cells[*columns.text]));
}

nlohmann::json parse_record(const io::TextReader& reader, std::string_view text) {
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    // Python writes NaN where JSON has null.
    if (text.contains("\": NaN")) {
      return parse_record(reader, boost::algorithm::replace_all_copy(std::string{text}, "\": NaN", "\": null"));
    }
    const std::string_view cause = error.what();
    reader.reject("this record is no JSON: " + unicode::made_valid(cause.substr(cause.find(": ") + 2, 150)),
                  "Mend it or delete it.");
  }
}

/// {"meta": {"year": 1851}} has the name "meta.year". A list of texts is one text: of paragraphs, or of mere words.
void flatten(nlohmann::json& value, const std::string& name, io::Cells& names, io::Cells& cells) {
  if (value.is_object()) {
    for (const auto& [key, inner] : value.items()) {
      flatten(inner, name.empty() ? key : fmt::format("{}.{}", name, key), names, cells);
    }
    return;
  }
  names.push_back(unicode::fold(name));
  auto& cell = cells.emplace_back();
  if (value.is_string()) {
    cell = std::move(value.get_ref<std::string&>());
  } else if (value.is_array()) {
    const auto has_space = [](const auto& element) {
      return element.is_string() && element.template get<std::string>().contains(' ');
    };
    const char* gap = std::ranges::any_of(value, has_space) ? "\n\n" : " ";
    for (const auto& element : value) {
      if (element.is_string()) cell += (cell.empty() ? "" : gap) + element.get<std::string>();
    }
  } else if (!value.is_null()) {
    cell = value.dump();
  }
}

}  // namespace

bool is_table_name(const std::string& name) {
  const auto extension = io::Member{io::without_compression(name)}.extension();
  return extension == ".csv" || extension == ".tsv" || extension == ".tab" || io::is_workbook_name(name);
}

bool looks_like_table(std::string_view start, const config::Settings& settings) {
  constexpr std::size_t longest_header = 2000;
  const auto lines = first_lines(start.substr(0, longest_header));
  if (lines.empty() || !lines.front().contains('\t')) return false;
  auto header = lines.front();
  const Columns columns{io::take_row(header, '\t'), settings};
  return columns.text && (columns.date || columns.year || columns.id);
}

bool read_table(const Source& source) {
  // A title such as "Text" is no header if a wider one follows.
  const auto with_columns = [&](std::size_t fewest) {
    return io::Table::find(source.text, [&](const io::Cells& names) {
      return Columns{names, source.settings}.text &&
             std::cmp_greater_equal(std::ranges::count_if(names, unicode::has_word), fewest);
    });
  };
  auto table = with_columns(2);
  if (!table) table = with_columns(1);
  if (!table) return false;
  const Columns columns{table->names(), source.settings};
  while (const auto cells = table->next_row()) add_record(source, columns, *cells, ++source.records);
  return true;
}

bool read_json(const Source& source) {
  std::optional<Columns> columns;
  bool has_text = false;
  const auto left_out_before = source.out.left_out;
  const std::function<void(nlohmann::json&)> add = [&](nlohmann::json& record) {
    io::Cells names;
    io::Cells cells;
    flatten(record, "", names, cells);
    if (!columns || columns->names != names) columns.emplace(std::move(names), source.settings);
    // {"data": [{…}, {…}]}
    const auto list = std::ranges::find_if(
        record, [](const auto& value) { return value.is_array() && !value.empty() && value[0].is_object(); });
    if (!columns->text && list != record.end()) {
      return static_cast<void>(std::for_each(list->begin(), list->end(), add));
    }
    has_text |= columns->text.has_value();
    add_record(source, *columns, cells, ++source.records);
  };
  io::for_each_json_record(source.text, [&](std::string_view text) {
    auto record = parse_record(source.text, text);
    add(record);
  });
  if (!has_text) source.out.left_out = left_out_before;
  return has_text;
}

}  // namespace sensedrift::corpus
