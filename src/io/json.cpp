#include "sensedrift/io/json.hpp"

#include "sensedrift/base/error.hpp"

namespace sensedrift::io {

void use_json(std::string_view text, const std::filesystem::path& file,
              const std::function<void(const nlohmann::json&)>& use) {
  try {
    use(nlohmann::json::parse(text));
  } catch (const nlohmann::json::exception& error) {
    throw InputError{file.string() + " is not what it should be: " + error.what(), "Copy or download it again."};
  }
}

}  // namespace sensedrift::io
