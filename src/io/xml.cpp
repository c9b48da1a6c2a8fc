#include "sensedrift/io/xml.hpp"

#include <exception>
#include <memory>
#include <string>

#include <expat.h>
#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/io/bytes.hpp"

namespace sensedrift::io {
namespace {

class Parser {
 public:
  explicit Parser(const XmlHandlers& handlers) : handlers_{handlers} {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* element, const char** attributes) {
          at_tag(self, [&](Parser& parser) { parser.handlers_.open(element, XmlAttributes{attributes}); });
        },
        [](void* self, const char* element) {
          at_tag(self, [&](Parser& parser) { parser.handlers_.close(element, parser.text_); });
        });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      static_cast<Parser*>(self)->text_.append(text, static_cast<std::size_t>(size));
    });
  }

  void parse(const Member& file) {
    std::string buffer(std::size_t{1} << 16, '\0');
    for (bool last = false; !last;) {
      const auto size = file.read(buffer);
      last = size < buffer.size();
      if (XML_Parse(parser_.get(), buffer.data(), static_cast<int>(size), last ? 1 : 0) == XML_STATUS_OK) continue;
      if (failure_) std::rethrow_exception(failure_);
      throw InputError{fmt::format("{}, line {}: {}.", file.place, XML_GetCurrentLineNumber(parser_.get()),
                                   XML_ErrorString(XML_GetErrorCode(parser_.get()))),
                       "The file must be well-formed XML."};
    }
  }

 private:
  // Exceptions must not unwind through Expat.
  static void at_tag(void* self, const auto& handle) {
    auto& parser = *static_cast<Parser*>(self);
    try {
      if (!parser.failure_) handle(parser);
      parser.text_.clear();
    } catch (...) {
      parser.failure_ = std::current_exception();
      XML_StopParser(parser.parser_.get(), XML_FALSE);
    }
  }

  const XmlHandlers& handlers_;
  std::string text_;
  std::exception_ptr failure_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
};

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    if (pair[0] == name) return pair[1];
  }
  return {};
}

void read_xml(const std::filesystem::path& file, const XmlHandlers& handlers) {
  for_each_member(
      file, "", [](const std::string& /*name*/) { return true; },
      [&](const Member& member) { Parser{handlers}.parse(member); });
}

}  // namespace sensedrift::io
