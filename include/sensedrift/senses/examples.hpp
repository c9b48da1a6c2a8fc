#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sensedrift/inventory/inventory.hpp"
#include "sensedrift/senses/recipe.hpp"
#include "sensedrift/text/boundaries.hpp"
#include "sensedrift/text/lemmatizer.hpp"

namespace sensedrift::senses {

/// A text with one use of a sense.
struct Example {
  std::string text;
  TextSpan span;
};

/// Makes examples of a sense from its dictionary entry. For one thread.
class ExampleMaker {
 public:
  /// `lemmatizer` must outlive it.
  explicit ExampleMaker(const text::Lemmatizer& lemmatizer)
      : lemmatizer_{lemmatizer}, boundaries_{lemmatizer.language()} {}

  /// The first place where the text has the lemma, in any inflection. The lemma may be several words.
  std::optional<TextSpan> find(std::string_view lemma, std::string_view text);

  std::vector<Example> examples(const inventory::Entry& entry, const Recipe& recipe);

 private:
  const text::Lemmatizer& lemmatizer_;
  text::Boundaries boundaries_;
};

}  // namespace sensedrift::senses
