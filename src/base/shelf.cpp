#include "sensedrift/base/shelf.hpp"

#include <fstream>
#include <optional>

#include "sensedrift/base/files.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/packing.hpp"

namespace sensedrift {
namespace fs = std::filesystem;
namespace {

/// A file starts with one for each part.
struct Entry {
  std::uint64_t parts = 0;
  std::uint64_t begin = 0;
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;
};

struct Part {
  std::uint64_t parts = 0;
  std::string bytes;
};

std::optional<Part> read_part(const fs::path& file, std::size_t part) {
  std::ifstream stream{file, std::ios::binary | std::ios::ate};
  if (!stream) return std::nullopt;
  const auto size = static_cast<std::uint64_t>(stream.tellg());
  const auto head = read_at(stream, part * sizeof(Entry), sizeof(Entry));
  if (head.size() < sizeof(Entry)) return std::nullopt;
  const auto entry = unpack<Entry>(head);
  if (entry.size > size) return std::nullopt;
  auto bytes = read_at(stream, entry.begin, entry.size);
  if (hash_of(entry.parts, bytes) != entry.checksum) return std::nullopt;
  return Part{entry.parts, std::move(bytes)};
}

}  // namespace

fs::path Shelf::file(const std::string& name) const { return folder_ / (name + std::string{extension}); }

void Shelf::put(const std::string& name, std::span<const std::string_view> parts) const {
  const auto write = [&](std::ostream& out) {
    Entry entry{parts.size(), parts.size() * sizeof(Entry)};
    for (const auto part : parts) {
      entry = {entry.parts, entry.begin + entry.size, part.size(), hash_of(entry.parts, part)};
      out << pack(entry);
    }
    for (const auto part : parts) out << part;
  };
  write_file(file(name), write, Sync::no);
}

bool Shelf::has(const std::string& name) const {
  for (std::uint64_t part = 0;;) {
    const auto found = read_part(file(name), part);
    if (!found) return false;
    if (++part == found->parts) return true;
  }
}

std::string Shelf::get(const std::string& name, std::size_t part) const {
  if (auto found = read_part(file(name), part)) return std::move(found->bytes);
  fs::remove(file(name));
  throw std::runtime_error{file(name).string() + " is damaged or missing. Run this again, and it is made anew."};
}

void Shelf::clear(std::string_view prefix) const {
  for (const auto& own : files_under(folder_, extension)) {
    if (own.filename().string().starts_with(prefix)) fs::remove(own);
  }
  if (prefix.empty()) remove_if_empty(folder_);
}

}  // namespace sensedrift
