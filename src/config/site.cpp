#include "sensedrift/config/site.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <variant>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "config/toml_file.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/base/unicode.hpp"

namespace sensedrift::config {
namespace {

using Strings = std::vector<std::string>;

const std::map<std::string, std::variant<std::string Site::*, Strings Site::*, int Site::*>> keys{
    {"account", &Site::account},
    {"partition", &Site::partition},
    {"gpu-partition", &Site::gpu_partition},
    {"gpu-type", &Site::gpu_type},
    {"launcher", &Site::launcher},
    {"modules", &Site::modules},
    {"setup", &Site::setup},
    {"sbatch", &Site::sbatch},
    {"gpu-sbatch", &Site::gpu_sbatch},
    {"nodes", &Site::nodes},
    {"min-nodes", &Site::min_nodes},
    {"cores-per-node", &Site::cores_per_node},
    {"gpus-per-node", &Site::gpus_per_node},
    {"cores-per-gpu", &Site::cores_per_gpu},
    {"memory-per-node-gb", &Site::memory_per_node_gb},
    {"max-minutes", &Site::max_minutes},
};

/// Each returns what the value should have been, or nothing if it is.
std::string_view take(const toml::node& node, std::string& text) {
  text = node.is_integer() ? std::to_string(node.value_or(0L)) : node.value_or(std::string{"\n"});
  return text.find_first_of("\r\n") == std::string::npos ? "" : "one line of text in quotation marks";
}

std::string_view take(const toml::node& node, Strings& lines) {
  const auto is_line = [&](const toml::node& own) { return take(own, lines.emplace_back()).empty(); };
  const bool fits = node.is_array() ? std::ranges::all_of(*node.as_array(), is_line) : is_line(node);
  return fits ? "" : R"(a list such as ["a", "b"])";
}

std::string_view take(const toml::node& node, int& number) {
  constexpr int most = 1'000'000;
  number = node.value_or(-1);
  return number >= 0 && number <= most ? "" : "a whole number";
}

}  // namespace

Site read_site(const std::filesystem::path& file) {
  Site site;
  for (const auto& entry : parse_toml(file)) {
    const auto place = fmt::format("{}, line {}", file.string(), entry.first.source().begin.line);
    auto name = unicode::fold(entry.first.str());
    std::ranges::replace(name, '_', '-');
    if (!keys.contains(name)) {
      throw InputError{fmt::format("{}: there is no key \"{}\".", place, name),
                       fmt::format("The keys are: {}.", fmt::join(keys | std::views::keys, ", "))};
    }
    const auto wanted = std::visit([&](auto member) { return take(entry.second, site.*member); }, keys.at(name));
    if (wanted.empty()) continue;
    throw InputError{fmt::format("{}: {} has a value of the wrong kind.", place, name),
                     fmt::format("Give {}.", wanted)};
  }
  if (std::min({site.nodes, site.cores_per_node, site.cores_per_gpu, site.max_minutes}) == 0 ||
      site.min_nodes > site.nodes) {
    throw InputError{file.string() + " leaves no room for a job.",
                     "Give nodes, cores and minutes above 0, and no more min-nodes than nodes."};
  }
  return site;
}

}  // namespace sensedrift::config
