#include "sensedrift/io/decode.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include <fmt/format.h>
#include <unicode/ucnv.h>

#include "sensedrift/base/error.hpp"

namespace sensedrift::io {
namespace {

constexpr std::size_t chunk_size = std::size_t{1} << 16;

icu::LocalUConverterPointer open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter{ucnv_open(encoding.c_str(), &status)};
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status) != 0) {
    throw InputError{fmt::format("there is no encoding named \"{}\".", encoding),
                     "Use a name such as utf-8, cp1252, latin1 or utf-16."};
  }
  return converter;
}

}  // namespace

void decode(const Member& file, const std::string& encoding, const std::string& remedy,
            const std::function<void(std::string_view)>& consume) {
  auto from = open_converter(encoding);
  auto to = open_converter("utf-8");
  std::vector<UChar> pivot(1024);
  UChar* pivot_source = pivot.data();
  UChar* pivot_target = pivot.data();
  std::string bytes(chunk_size, '\0');
  std::string decoded(4 * chunk_size + 16, '\0');
  std::string pending;
  std::int64_t line = 1;

  for (bool last = false; !last;) {
    const auto size = file.read(bytes);
    last = size < bytes.size();
    const char* source = bytes.data();
    char* target = decoded.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to.getAlias(), from.getAlias(), &target, decoded.data() + decoded.size(), &source, source + size,
                   pivot.data(), &pivot_source, &pivot_target, pivot.data() + pivot.size(), 0, last ? 1 : 0, &status);
    line += std::count(decoded.data(), target, '\n');
    if (U_FAILURE(status) != 0) {
      throw InputError{fmt::format("{}, line {}: these bytes are not {} text.", file.place, line, encoding), remedy};
    }
    pending.append(decoded.data(), target);
    const auto space = last ? std::string::npos : pending.find_last_of(" \n");
    const auto whole = space == std::string::npos ? pending.size() : space + 1;
    if (whole > 0) consume(std::string_view{pending}.substr(0, whole));
    pending.erase(0, whole);
  }
}

std::string read_text(const std::filesystem::path& file) {
  std::string text;
  int members = 0;
  bool after_return = false;
  const auto append = [&](std::string_view chunk) {
    for (const char byte : chunk) {
      if (byte != '\n' || !after_return) text += byte == '\r' ? '\n' : byte;
      after_return = byte == '\r';
    }
  };
  for_each_member(
      file, "", [](const std::string& /*name*/) { return true; },
      [&](const Member& member) {
        if (++members > 1) {
          throw InputError{file.string() + " is an archive or a workbook, not one text file.",
                           "Save what you need from it as text (UTF-8), and name that file."};
        }
        decode(member, "utf-8", "Save the file as UTF-8.", append);
      });
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

}  // namespace sensedrift::io
