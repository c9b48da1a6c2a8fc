#include "sensedrift/base/installation.hpp"

#include <cstdlib>
#include <stdexcept>

#include <dlfcn.h>
#include <fmt/format.h>

namespace sensedrift {
namespace fs = std::filesystem;
namespace {

/// lib/sensedrift/, which holds the library that this function is in.
fs::path library_folder() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&library_folder), &library) == 0) {
    throw std::runtime_error{"cannot tell where sensedrift is installed"};
  }
  return fs::canonical(library.dli_fname).parent_path();
}

fs::path plugin_file(std::string_view name) { return library_folder() / fmt::format("libsensedrift_{}.so", name); }

}  // namespace

std::string_view version() { return SENSEDRIFT_VERSION; }

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

fs::path user_cache_folder() {
  if (const auto folder = environment_variable("XDG_CACHE_HOME")) return *folder;
  return fs::path{environment_variable("HOME").value_or(".")} / ".cache";
}

fs::path cache_folder() {
  if (const auto folder = environment_variable("SENSEDRIFT_CACHE")) return *folder;
  return user_cache_folder() / "sensedrift";
}

fs::path program_file() { return library_folder().parent_path().parent_path() / "bin" / "sensedrift"; }

fs::path data_folder() { return library_folder().parent_path().parent_path() / "share" / "sensedrift"; }

bool has_plugin(std::string_view name) { return fs::exists(plugin_file(name)); }

void* plugin_entry(std::string_view name) {
  // Open MPI loads components of its own, which expect its symbols to be global.
  void* plugin = dlopen(plugin_file(name).c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* entry = plugin == nullptr ? nullptr : dlsym(plugin, fmt::format("sensedrift_{}", name).c_str());
  if (entry == nullptr) throw std::runtime_error{fmt::format("cannot load the {} support: {}", name, dlerror())};
  return entry;
}

}  // namespace sensedrift
