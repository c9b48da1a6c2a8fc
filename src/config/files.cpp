#include "sensedrift/config/files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/io/decode.hpp"

namespace sensedrift::config {
namespace fs = std::filesystem;
namespace {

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

std::string text_of(const Option& option, const toml::node& node) {
  if (node.is_string()) return node.value_or(std::string{});
  if (node.is_integer()) return std::to_string(node.value_or(std::int64_t{0}));
  if (option.kind == Kind::list && node.is_homogeneous(toml::node_type::string) && node.is_array()) {
    return fmt::format("{}", fmt::join(strings_of(node.as_array()), ","));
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

void write_values(const fs::path& file, const Values& values) {
  toml::table table;
  for (const auto& option : options()) {
    const auto value = values[option.name];
    if (option.scope == Scope::call || value.empty()) continue;
    if (option.kind == Kind::number) {
      table.insert(option.name, std::stoi(value));
    } else {
      table.insert(option.name, value);
    }
  }
  write_file(file, [&](std::ostream& stream) {
    stream << "# The settings of this run, written by sensedrift " << version() << ".\n" << table << '\n';
  });
}

Language read_language(const std::string& code) {
  const auto folder = data_folder() / "languages";
  const auto file = folder / (unicode::fold(code) + ".toml");
  if (!fs::exists(file)) {
    std::vector<std::string> known;
    for (const auto& other : files_under(folder, ".toml")) known.push_back(other.stem());
    throw InputError{fmt::format("there is no language \"{}\" in {}.", code, folder.string()),
                     fmt::format("Choose {}.", some_of(known))};
  }
  const auto table = parse_toml(file);
  Language language;
  language.hash = Hasher{}.add_file(file).value();
  language.code = file.stem();
  for (auto& word : strings_of(table["abbreviations"].as_array())) language.abbreviations.insert(std::move(word));
  for (auto& word : strings_of(table["function-words"].as_array())) language.function_words.insert(std::move(word));
  for (auto& word : strings_of(table["old-hyphens"].as_array())) language.old_hyphens.insert(std::move(word));
  language.negation = table["negation"].value_or("");
  language.clitics = strings_of(table["clitics"].as_array());
  for (const auto pos : {Pos::noun, Pos::verb, Pos::adjective, Pos::adverb}) {
    const auto* rules = table["suffixes"][name_of(pos)].as_array();
    if (rules == nullptr) continue;
    for (const auto& rule : *rules) {
      const auto parts = strings_of(rule.as_array());
      if (parts.size() != 2) {
        throw InputError{fmt::format("{}, line {}: this is no rule.", file.string(), rule.source().begin.line),
                         R"(Write it like ["ies", "y"].)"};
      }
      language.suffix_rules.push_back({pos, parts[0], parts[1]});
    }
  }
  return language;
}

}  // namespace sensedrift::config
