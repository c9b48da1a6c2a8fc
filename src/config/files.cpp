#include "sensedrift/config/files.hpp"

#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "config/toml_file.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/io/text_reader.hpp"

namespace sensedrift::config {
namespace fs = std::filesystem;

toml::table parse_toml(const fs::path& file) {
  try {
    return toml::parse(io::read_text(file));
  } catch (const toml::parse_error& error) {
    throw InputError{fmt::format("{}, line {}: {}.", file.string(), error.source().begin.line, error.description()),
                     "The file is TOML: lines such as corpus = \"letters\" and epoch-years = 20."};
  }
}

std::vector<std::string> strings_of(const toml::array* array) {
  std::vector<std::string> strings;
  if (array == nullptr) return strings;
  for (const auto& element : *array) strings.push_back(element.value_or(std::string{}));
  return strings;
}

namespace {

std::string text_of(const Option& option, const toml::node& node) {
  if (node.is_string()) return node.value_or(std::string{});
  if (node.is_integer()) return std::to_string(node.value_or(std::int64_t{0}));
  if (node.is_floating_point() && option.kind == Kind::fraction) return fmt::format("{}", node.value_or(0.0));
  if (option.name == "periods" && node.is_table()) {
    std::string text;
    for (const auto& [name, date] : *node.as_table()) text += fmt::format("{}={},", name.str(), text_of(option, date));
    return text;
  }
  if (node.is_date()) return (std::ostringstream{} << node.value_or(toml::date{})).str();
  if ((option.kind == Kind::list || option.kind == Kind::inventories || option.name == "periods") &&
      node.is_homogeneous(toml::node_type::string) && node.is_array()) {
    return fmt::format("{}", fmt::join(strings_of(node.as_array()), option.kind == Kind::inventories ? "\n" : ","));
  }
  throw InputError{fmt::format("{} has a value of the wrong kind.", option.name),
                   option.kind == Kind::number ? "Give a whole number." : "Give text in quotation marks."};
}

}  // namespace

Values read_values(const fs::path& file) {
  Values values;
  for (const auto& [key, node] : parse_toml(file)) {
    try {
      values.set(key.str(), text_of(option_named(key.str()), node), file.parent_path());
    } catch (const InputError& error) {
      throw InputError{fmt::format("{}, line {}: {}", file.string(), key.source().begin.line, error.what())};
    }
  }
  return values;
}

void write_values(const fs::path& file, const Values& values, const std::map<std::string, std::string>& changed) {
  toml::table table;
  for (const auto& option : options()) {
    const auto value = values[option.name];
    if (option.scope == Scope::call || value.empty()) continue;
    if (option.name == "epoch-years" && (values.has("epoch-months") || values.has("periods"))) continue;
    if (option.kind == Kind::number) {
      table.insert(option.name, std::stoi(value));
    } else {
      table.insert(option.name, value);
    }
  }
  for (const auto& [name, value] : changed) table.insert_or_assign(name, value);
  write_file(file, [&](std::ostream& stream) {
    stream << "# The settings of this run, written by sensedrift " << version() << ".\n" << table << '\n';
  });
}

}  // namespace sensedrift::config
