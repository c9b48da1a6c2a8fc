#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "sensedrift/config/settings.hpp"
#include "sensedrift/encoder/encoder.hpp"

namespace sensedrift::senses {

/// How a method makes vectors and chooses among senses.
struct Recipe {
  encoder::Layers layers;
  bool standardise = false;
  bool add_full_stops = false;  ///< See `Embedder`.
  /// Besides a sense's own examples: those of its synonyms, its gloss, and tagged text.
  bool all_sources = false;
  std::size_t most_examples = 0;
  std::size_t most_tagged_uses = 0;

  [[nodiscard]] std::uint64_t hash() const;
};

Recipe recipe_for(config::Method method, const encoder::ModelShape& model, std::optional<int> last_layer = {});

}  // namespace sensedrift::senses
