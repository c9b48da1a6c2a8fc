#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "sensedrift/records/language.hpp"
#include "sensedrift/records/shard.hpp"

namespace sensedrift::text {

/// Finds sentences and words in cleaned text, by ICU's rules and the language's lists. For one thread.
class Boundaries {
 public:
  /// `language` must outlive it.
  explicit Boundaries(const Language& language);
  ~Boundaries();
  Boundaries(const Boundaries&) = delete;
  Boundaries& operator=(const Boundaries&) = delete;

  std::vector<TextSpan> sentences(std::string_view text);

  /// Numbers are words too. Clitics are cut off, and anything over 255 bytes is no word.
  std::vector<TextSpan> words(std::string_view sentence);

 private:
  struct Iterators;

  const Language& language_;
  std::unique_ptr<Iterators> iterators_;
};

}  // namespace sensedrift::text
