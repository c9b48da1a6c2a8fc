#pragma once

#include <optional>
#include <string>
#include <string_view>

/// The linear text edition of the Corpus of Historical American English.
namespace sensedrift::corpus::coha {

constexpr std::string_view default_encoding = "cp1252";

/// 1810 for "fic_1810_8694.txt"; nothing for a name of another shape.
std::optional<int> year_in(std::string_view file_name);

/// Whether a file starts with a text's id, "@@8694" or "##8694".
bool has_header(std::string_view first_bytes);

/// Blanks out one document's id, gaps and tags, and decodes its entities, keeping every character's offset.
class Markup {
 public:
  /// `chunk` ends between tokens.
  std::string blank_out(std::string_view chunk);

 private:
  int tokens_seen_ = 0;
};

}  // namespace sensedrift::corpus::coha
