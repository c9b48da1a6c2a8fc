#pragma once

#include <filesystem>
#include <string>

#include "sensedrift/base/error.hpp"

namespace sensedrift::store {

/// A file of ours that is missing, cut short or changed. Whoever can make it again does so.
class DamagedFile : public InputError {
 public:
  DamagedFile(const std::filesystem::path& file, const std::string& reason)
      : InputError{file.string() + (std::filesystem::exists(file) ? " is damaged: " + reason : " is missing."),
                   "`sensedrift run --out` with this run folder makes it again, and keeps all other work."} {}
};

}  // namespace sensedrift::store
