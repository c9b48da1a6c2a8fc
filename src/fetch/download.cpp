#include "sensedrift/fetch/download.hpp"

#include <array>
#include <fstream>
#include <memory>
#include <span>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include "sensedrift/base/files.hpp"
#include "sensedrift/base/progress.hpp"

namespace sensedrift::fetch {
namespace fs = std::filesystem;
namespace {

constexpr int most_idle_attempts = 3;

bool has_digest(const fs::path& file, const std::string& expected) {
  const bool as_git_blob = expected.size() == 40;
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  if (EVP_DigestInit_ex(context.get(), as_git_blob ? EVP_sha1() : EVP_sha256(), nullptr) != 1) {
    throw std::runtime_error{"OpenSSL cannot compute a digest"};
  }
  const auto add = [&](std::string_view bytes) { EVP_DigestUpdate(context.get(), bytes.data(), bytes.size()); };
  if (as_git_blob) add(fmt::format("blob {}{}", fs::file_size(file), '\0'));
  read_in_chunks(file, add);
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned int size = 0;
  EVP_DigestFinal_ex(context.get(), digest.data(), &size);
  return fmt::format("{:02x}", fmt::join(std::span{digest}.first(size), "")) == expected;
}

/// Appends to `partial` until it is whole, through broken connections as long as they bring something.
void complete(const Download& wanted, const fs::path& partial) {
  for (int idle = 0;;) {
    std::ofstream stream{partial, std::ios::binary | std::ios::app};
    const auto check = [&] {
      if (!stream) throw std::runtime_error{"cannot write " + partial.string()};
    };
    check();
    const auto start = fs::file_size(partial);
    if (wanted.size > 0 && start >= wanted.size) return;
    Progress progress{wanted.label, wanted.size > start ? wanted.size - start : 0};
    const auto response = get(wanted.request, start, [&](std::string_view bytes) {
      stream << bytes;
      check();
      progress.advance(bytes.size());
    });
    stream.close();
    check();
    if (response.failure.empty() && !response.range_refused) return;
    const bool gained = fs::file_size(partial) > start;
    if (response.range_refused) fs::remove(partial);
    if (!gained && ++idle == most_idle_attempts) {
      throw std::runtime_error{
          fmt::format("cannot download {}: {}. Run this again to resume.", wanted.request.url, response.failure)};
    }
  }
}

}  // namespace

void download(const Download& wanted, const fs::path& target) {
  fs::create_directories(target.parent_path());
  const fs::path partial = target.string() + ".incomplete";
  // What an earlier attempt left may be the damaged part, so that earns a second try.
  for (int tries = fs::exists(partial) ? 2 : 1; tries > 0; --tries) {
    complete(wanted, partial);
    if (has_digest(partial, wanted.digest)) return fs::rename(partial, target);
    fs::remove(partial);
  }
  throw std::runtime_error{wanted.request.url + " arrived damaged: its hash is wrong. Run this again."};
}

}  // namespace sensedrift::fetch
