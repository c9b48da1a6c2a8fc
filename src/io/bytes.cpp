#include "sensedrift/io/bytes.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <memory>

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/base/unicode.hpp"

namespace sensedrift::io {
namespace {

constexpr int deepest_nesting = 3;
constexpr std::size_t buffer_size = std::size_t{1} << 16;
constexpr auto compressed_extensions = std::to_array<std::string_view>({".gz", ".bz2", ".xz", ".zst"});
constexpr auto archive_extensions = std::to_array<std::string_view>({".zip", ".tar", ".tgz", ".7z"});

bool ends_with_any(std::string_view name, std::span<const std::string_view> extensions) {
  const auto folded = unicode::fold(name);
  return std::ranges::any_of(extensions, [&](auto extension) { return folded.ends_with(extension); });
}

std::string without_compression(const std::string& name) {
  return ends_with_any(name, compressed_extensions) ? name.substr(0, name.rfind('.')) : name;
}

class Archive {
 public:
  Archive(const std::filesystem::path& file, std::function<void(std::uint64_t)> progress)
      : place_{file.string()}, progress_{std::move(progress)} {
    open_input(file);  // for its message
    prepare();
    check(archive_read_open_filename(handle_.get(), file.c_str(), buffer_size));
  }

  explicit Archive(const Member& member) : place_{member.place}, outer_{member.read}, buffer_(buffer_size, '\0') {
    prepare();
    check(archive_read_open(handle_.get(), this, nullptr, &Archive::read_outer, nullptr));
  }

  /// The next file, or null.
  archive_entry* next() {
    archive_entry* entry = nullptr;
    while (true) {
      const int status = archive_read_next_header(handle_.get(), &entry);
      if (status == ARCHIVE_EOF) return nullptr;
      if (status != ARCHIVE_WARN) check(status);
      if (archive_entry_filetype(entry) == AE_IFREG) return entry;
    }
  }

  [[nodiscard]] bool is_single_file() const { return archive_format(handle_.get()) == ARCHIVE_FORMAT_RAW; }
  [[nodiscard]] bool is_empty_file() const { return archive_format(handle_.get()) == ARCHIVE_FORMAT_EMPTY; }
  [[nodiscard]] const std::string& place() const { return place_; }

  std::size_t read(std::span<char> buffer) {
    std::size_t filled = 0;
    while (filled < buffer.size()) {
      const auto size = archive_read_data(handle_.get(), &buffer[filled], buffer.size() - filled);
      check(size);
      if (size == 0) break;
      filled += static_cast<std::size_t>(size);
    }
    if (const auto position = archive_filter_bytes(handle_.get(), -1); progress_ && position > reported_) {
      progress_(static_cast<std::uint64_t>(position - reported_));
      reported_ = position;
    }
    return filled;
  }

 private:
  // Not every format and filter: some would claim ordinary text, or start outside programs.
  void prepare() {
    for (auto* support :
         {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
          archive_read_support_filter_zstd, archive_read_support_format_zip, archive_read_support_format_tar,
          archive_read_support_format_7zip, archive_read_support_format_empty, archive_read_support_format_raw}) {
      support(handle_.get());
    }
  }

  void check(la_ssize_t status) const {
    if (status >= 0) return;
    if (outer_failure_) std::rethrow_exception(outer_failure_);
    const char* reason = archive_error_string(handle_.get());
    throw InputError{fmt::format("cannot read {}: {}.", place_, reason == nullptr ? "it is cut short" : reason),
                     "The file is damaged or incomplete. Copy or download it again."};
  }

  static la_ssize_t read_outer(archive* /*handle*/, void* self, const void** data) {
    auto& inner = *static_cast<Archive*>(self);
    *data = inner.buffer_.data();
    try {
      return static_cast<la_ssize_t>(inner.outer_(inner.buffer_));
    } catch (...) {
      inner.outer_failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  std::string place_;
  std::function<void(std::uint64_t)> progress_;
  la_int64_t reported_ = 0;
  ByteReader outer_;
  std::string buffer_;
  std::exception_ptr outer_failure_;
  std::unique_ptr<archive, decltype(&archive_read_free)> handle_{archive_read_new(), archive_read_free};
};

struct Walk {
  const std::function<bool(const std::string&)>& wanted;
  const std::function<void(const Member&)>& visit;

  void through(Archive& archive, const std::string& own_name, const std::string& prefix, int depth) const {
    const ByteReader read = [&](std::span<char> buffer) { return archive.read(buffer); };
    while (auto* entry = archive.next()) {
      if (archive.is_single_file()) return visit({without_compression(own_name), archive.place(), read});
      const char* stored = archive_entry_pathname(entry);
      if (stored == nullptr) {
        throw InputError{archive.place() + " holds a file whose name cannot be read.", "Unpack the archive first."};
      }
      const auto path = std::filesystem::path{stored}.lexically_normal().relative_path().string();
      const Member member{prefix + path, archive.place() + "/" + path, read};
      if (wanted(member.name)) open(member, depth);
    }
    if (archive.is_empty_file()) {
      visit({own_name, archive.place(), [](std::span<char> /*buffer*/) { return std::size_t{0}; }});
    }
  }

  void open(const Member& member, int depth) const {
    if (!ends_with_any(member.name, archive_extensions) && !ends_with_any(member.name, compressed_extensions)) {
      return visit(member);
    }
    if (depth == deepest_nesting) {
      throw InputError{fmt::format("{} is packed more than {} deep.", member.place, deepest_nesting),
                       "Unpack the outer archive first."};
    }
    Archive inner{member};
    through(inner, member.name, member.name + "/", depth + 1);
  }
};

}  // namespace

void for_each_member(const std::filesystem::path& file, const std::string& name,
                     const std::function<bool(const std::string&)>& wanted,
                     const std::function<void(const Member&)>& visit,
                     const std::function<void(std::uint64_t)>& progress) {
  Archive archive{file, progress};
  Walk{wanted, visit}.through(archive, name.empty() ? file.filename().string() : name, name.empty() ? "" : name + "/",
                              1);
}

}  // namespace sensedrift::io
