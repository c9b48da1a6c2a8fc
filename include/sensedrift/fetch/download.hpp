#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "sensedrift/fetch/http.hpp"

namespace sensedrift::fetch {

struct Download {
  Request request;
  std::string label;
  std::uint64_t size = 0;
  std::string digest;  ///< SHA-256 of the content (64 digits), or Git's SHA-1 of it as a blob (40).
};

/// Goes on from where an earlier attempt stopped. `target` appears only once its digest is right.
void download(const Download& wanted, const std::filesystem::path& target);

}  // namespace sensedrift::fetch
