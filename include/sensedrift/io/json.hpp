#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include <nlohmann/json.hpp>

namespace sensedrift::io {

/// Parses `text`, which came from `file`, and hands it to `use`. Bad syntax, and a value that `use` misses or finds
/// of another type, become an InputError that names the file.
void use_json(std::string_view text, const std::filesystem::path& file,
              const std::function<void(const nlohmann::json&)>& use);

}  // namespace sensedrift::io
