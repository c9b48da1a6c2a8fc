#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/config/files.hpp"
#include "sensedrift/fetch/hub.hpp"
#include "sensedrift/pipeline/carry.hpp"

namespace sensedrift::pipeline {
namespace fs = std::filesystem;
namespace {

constexpr const char* config_name = "sensedrift.toml";

/// Each input gets a folder of its own and keeps its name, since a name may hold a date or a format.
class Packer {
 public:
  explicit Packer(fs::path target) : target_{std::move(target)} {}

  /// Returns the copy's path.
  std::string add(const fs::path& folder, const fs::path& source) {
    if (target_.string().starts_with(source.string() + "/")) {
      throw InputError{fmt::format("{} lies in {}.", target_.string(), source.string()), "Give --into another place."};
    }
    const auto copy = folder / source.filename();
    for (const auto& file : corpus::list_files(source, store::RunFolder::marker)) {
      if (fs::is_regular_file(file.path)) copies_[file.name.empty() ? copy : copy / file.name] = file.path;
    }
    return copy;
  }

  std::string add_model(const fs::path& folder, const fs::path& model) {
    for (const char* name : fetch::model_files) add(folder, model / name);
    return folder;
  }

  void write(const config::Values& values, const std::map<std::string, std::string>& changed) const {
    write_folder(target_, [&](const fs::path& folder) {
      Progress progress{"Copying", copies_.size()};
      for (const auto& [copy, source] : copies_) {
        copy_with_time(source, folder / copy);
        progress.advance();
      }
      config::write_values(folder / config_name, values, changed);
    });
  }

 private:
  fs::path target_;
  std::map<fs::path, fs::path> copies_;
};

std::string add_inventories(Packer& packer, Study& study) {
  std::vector<std::string> copies;
  for (const auto& source : study.inventory_sources()) {
    const auto folder = fs::path{"inventories"} / std::to_string(copies.size() + 1);
    copies.push_back(packer.add(folder, source));
    // Such as the key of a tagged corpus.
    for (const auto& file : study.inventory().files()) {
      if (file.parent_path() == source.parent_path()) packer.add(folder, file);
    }
  }
  return copies.empty() ? "none" : fmt::format("{}", fmt::join(copies, "\n"));
}

}  // namespace

fs::path gather_inputs(Study& study, const fs::path& target) {
  const auto& settings = study.settings();
  check_free(target);
  Packer packer{target};
  std::map<std::string, std::string> changed{{"out", "run"}};
  for (const auto& option : config::options()) {
    const std::string name{option.name};
    const auto value = settings.values[name];
    const bool is_file = option.kind == config::Kind::path || (name == "language" && value.ends_with(".toml"));
    if (is_file && option.scope != config::Scope::call && !value.empty()) changed[name] = packer.add(name, value);
  }
  changed["inventory"] = add_inventories(packer, study);
  if (study.may_tag()) changed["model"] = packer.add_model("model", study.model());
  if (!settings.sample_model.empty()) changed["sample-model"] = packer.add_model("sample-model", study.sample_model());
  packer.write(settings.values, changed);
  return target / config_name;
}

}  // namespace sensedrift::pipeline
