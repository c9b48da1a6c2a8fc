#include "sensedrift/corpus/files.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"

namespace sensedrift::corpus {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view note_names = "read_me license licence copying changelog citation credits";
constexpr std::string_view other_extensions =
    ".bak .css .db .doc .docx .dtd .epub .gif .h5 .htm .html .ini .ipynb .jpeg .jpg .js .log .odd .odt .pdf .png .py "
    ".r "
    ".rng .rtf .sh .sha256 .tif .tiff .toml .xsd .xsl .yaml .yml";

bool is_hidden(std::string_view part) {
  return part.starts_with('.') || part.starts_with("~$") || part.ends_with('~') || part == "__macosx";
}

CorpusFile describe(const fs::path& file, std::string name) {
  if (!fs::is_regular_file(file)) {
    throw InputError{file.string() + " is no file that can be read.", "If it is a broken link, mend or remove it."};
  }
  return {file, std::move(name), fs::file_size(file), fs::last_write_time(file).time_since_epoch().count()};
}

struct Listing {
  const std::string& run_marker;
  std::vector<CorpusFile> files;
  std::set<fs::path> folders;  // links may lead to one twice, or in a circle

  void add(const fs::path& folder, const std::string& prefix) {
    if (!folders.insert(fs::canonical(folder)).second) return;
    std::vector<fs::path> entries{fs::directory_iterator{folder}, {}};
    std::ranges::sort(entries);
    for (const auto& entry : entries) {
      const auto own = entry.filename().string();
      if (is_hidden(own)) {
        files.push_back({entry, prefix + own});
      } else if (!fs::is_directory(entry)) {
        files.push_back(describe(entry, prefix + own));
      } else if (!fs::exists(entry / run_marker)) {
        add(entry, prefix + own + "/");
      }
    }
  }
};

}  // namespace

std::string reason_to_leave_out(const std::string& name) {
  const auto folded = unicode::fold(name);
  const auto parts = split(folded, "/");
  const auto file = parts.empty() ? "." : parts.back();
  const auto stem = file.substr(0, file.find('.'));
  if (is_hidden(file) || std::ranges::any_of(parts, is_hidden)) return "hidden";
  if (stem.starts_with("readme") || is_among(stem, note_names)) return "about the corpus";
  return is_among(file.substr(std::min(file.rfind('.'), file.size())), other_extensions) ? "of no format that is read"
                                                                                         : "";
}

void LeftOut::add(const Group& group) {
  const auto key = [](const Group& one) { return std::tie(one.noun, one.reason); };
  auto same = std::ranges::lower_bound(groups, key(group), {}, key);
  if (same == groups.end() || key(*same) != key(group)) {
    same = groups.insert(same, {group.noun, group.reason, 0, unicode::made_valid(group.example)});
  }
  same->count += group.count;
}

void LeftOut::add(const LeftOut& other) {
  for (const auto& group : other.groups) add(group);
}

std::string LeftOut::summary() const {
  std::vector<std::string> by_noun;
  for (const std::string wanted : {"file", "document"}) {
    std::uint64_t total = 0;
    std::vector<std::string> parts;
    for (const auto& [noun, reason, count, example] : std::ranges::equal_range(groups, wanted, {}, &Group::noun)) {
      total += count;
      parts.push_back(fmt::format("{} {} ({}{})", with_commas(count), reason, example, count > 1 ? ", ..." : ""));
    }
    if (total > 0) by_noun.push_back(fmt::format("{}: {}", count_of(total, wanted), fmt::join(parts, ", ")));
  }
  return fmt::format("{}", fmt::join(by_noun, "; "));
}

void check_unchanged(const CorpusFile& file) {
  if (!reason_to_leave_out(file.own_name()).empty()) return;
  if (const auto now = describe(file.path, file.name); now.size == file.size && now.modified == file.modified) return;
  throw InputError{file.path + " changed while the corpus was read.", "Run this again when nothing writes to it."};
}

std::uint64_t hash_of_files(std::span<const CorpusFile> files) {
  Hasher hasher;
  for (const auto& file : files) hasher.add(file.name).add(file.size).add(file.modified);
  return hasher.value();
}

std::vector<CorpusFile> list_files(const fs::path& corpus, const std::string& run_marker) {
  try {
    if (!fs::exists(corpus)) {
      throw InputError{corpus.string() + " does not exist.", "Name a folder or an archive of dated texts."};
    }
    if (!fs::is_directory(corpus)) return {describe(corpus, "")};
    Listing listing{run_marker, {}, {}};
    listing.add(corpus, "");
    return std::move(listing.files);
  } catch (const fs::filesystem_error& error) {
    throw InputError{fmt::format("cannot read {}: {}.", error.path1().string(), error.code().message()),
                     "Check its permissions."};
  }
}

}  // namespace sensedrift::corpus
