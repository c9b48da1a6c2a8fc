#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "sensedrift/io/bytes.hpp"

namespace sensedrift::io {

/// Turns a file into chunks of UTF-8 that end between characters, and after white space where there is any.
/// Bytes that are not `encoding` are an InputError with their line and the remedy given.
void decode(const Member& file, const std::string& encoding, const std::string& remedy,
            const std::function<void(std::string_view)>& consume);

/// A whole UTF-8 file, compressed or not, without a byte order mark and with "\n" for every line end.
std::string read_text(const std::filesystem::path& file);

}  // namespace sensedrift::io
