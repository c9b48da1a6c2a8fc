#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace sensedrift {

enum class Digest : std::uint8_t { sha256, git_blob };

/// In hexadecimal, as other programs compute it.
std::string digest_of(const std::filesystem::path& file, Digest kind = Digest::sha256);

}  // namespace sensedrift
