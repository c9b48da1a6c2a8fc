#include "sensedrift/senses/recipe.hpp"

#include <algorithm>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/hash.hpp"

namespace sensedrift::senses {

std::uint64_t Recipe::hash() const {
  constexpr int revision = 8;  // raise it when the code makes other vectors or tags, so that no cache serves old ones
  return hash_of(revision, layers.first, layers.last, standardise, add_full_stops, all_sources, most_examples,
                 most_tagged_uses);
}

Recipe recipe_for(config::Method method, const encoder::ModelShape& model, std::optional<int> last_layer) {
  const auto layers = static_cast<int>(model.layers);
  if (last_layer > layers) {
    throw InputError{"the model has only " + std::to_string(layers) + " layers.", "Give --layers no more than that."};
  }
  const bool by_paper = method == config::Method::paper;
  // Layers 9 and 10 of 12, and the same part of a deeper or a shallower model.
  const int usual = by_paper ? layers : (layers * 10 + 11) / 12;
  const int last = last_layer.value_or(usual);
  if (by_paper) return {.layers = {last, last}, .most_examples = 10};
  return {.layers = {last < usual ? last : std::max(1, last - 1), last},
          .standardise = true,
          .add_full_stops = true,
          .all_sources = true,
          .most_examples = 30,
          .most_tagged_uses = 30};
}

}  // namespace sensedrift::senses
