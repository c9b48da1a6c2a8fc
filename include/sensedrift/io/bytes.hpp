#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

/// Reads files the same way whether they are plain, compressed, or in an archive.
namespace sensedrift::io {

/// Fills the buffer, and returns how much it wrote: less than its size only at the end.
using ByteReader = std::function<std::size_t(std::span<char>)>;

struct Member {
  /// The path inside the archive, or of the file itself, without an extension for compression.
  std::string name;
  std::string place;  ///< How to name it in a message.
  ByteReader read;    ///< Valid during the visit.
};

/// Visits a file, or each file in it if it is a zip, tar or 7z archive. Archives inside are opened too, up to three
/// deep, if `wanted` accepts their name. Names start with `name`, unless that is empty and the file is an archive.
/// `progress` is told how many more bytes of the file itself have been read.
void for_each_member(const std::filesystem::path& file, const std::string& name,
                     const std::function<bool(const std::string&)>& wanted,
                     const std::function<void(const Member&)>& visit,
                     const std::function<void(std::uint64_t)>& progress = {});

}  // namespace sensedrift::io
