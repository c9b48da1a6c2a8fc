#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace sensedrift::io {

/// Valid during the call that it is passed to.
class XmlAttributes {
 public:
  explicit XmlAttributes(const char** pairs) : pairs_{pairs} {}

  /// Empty if there is no such attribute.
  [[nodiscard]] std::string_view operator[](std::string_view name) const;

 private:
  const char** pairs_;
};

struct XmlHandlers {
  std::function<void(std::string_view element, const XmlAttributes&)> open;
  /// `text` is what stood since the last tag.
  std::function<void(std::string_view element, std::string_view text)> close;
};

/// Streams a file, compressed or not. No outside entity is ever loaded.
void read_xml(const std::filesystem::path& file, const XmlHandlers& handlers);

}  // namespace sensedrift::io
