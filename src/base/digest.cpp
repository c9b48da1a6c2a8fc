#include "sensedrift/base/digest.hpp"

#include <array>
#include <memory>
#include <span>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include "sensedrift/base/files.hpp"

namespace sensedrift {

std::string digest_of(const std::filesystem::path& file, Digest kind) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  if (EVP_DigestInit_ex(context.get(), kind == Digest::git_blob ? EVP_sha1() : EVP_sha256(), nullptr) != 1) {
    throw std::runtime_error{"OpenSSL cannot compute a digest"};
  }
  const auto add = [&](std::string_view bytes) { EVP_DigestUpdate(context.get(), bytes.data(), bytes.size()); };
  if (kind == Digest::git_blob) add(fmt::format("blob {}{}", std::filesystem::file_size(file), '\0'));
  read_in_chunks(file, add);
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned int size = 0;
  EVP_DigestFinal_ex(context.get(), digest.data(), &size);
  return fmt::format("{:02x}", fmt::join(std::span{digest}.first(size), ""));
}

}  // namespace sensedrift
