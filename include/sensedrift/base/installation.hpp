#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

/// Where this copy of the program keeps its parts. All is found from the program's own place, so it can be moved.
namespace sensedrift {

std::string_view version();

/// An empty variable counts as unset.
std::optional<std::string> environment_variable(const char* name);

/// XDG_CACHE_HOME, or ~/.cache.
std::filesystem::path user_cache_folder();

/// SENSEDRIFT_CACHE, or sensedrift/ in the user's cache.
std::filesystem::path cache_folder();

/// bin/sensedrift.
std::filesystem::path program_file();

/// share/sensedrift/: languages and the default inventory.
std::filesystem::path data_folder();

/// MPI and libtorch take most of a second to load, so the code that needs them is loaded on demand.
bool has_plugin(std::string_view name);

/// The address of the plugin's `extern "C"` function `sensedrift_<name>`. The plugin stays loaded.
void* plugin_entry(std::string_view name);

}  // namespace sensedrift
