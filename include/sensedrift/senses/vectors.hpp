#pragma once

#include <span>
#include <string>
#include <vector>

#include "sensedrift/inventory/inventory.hpp"
#include "sensedrift/records/sense.hpp"
#include "sensedrift/senses/embedder.hpp"
#include "sensedrift/senses/recipe.hpp"
#include "sensedrift/text/lemmatizer.hpp"

namespace sensedrift::senses {

/// What sense vectors are made from.
struct Sources {
  const Recipe& recipe;
  const inventory::Inventory& inventory;
  const text::Lemmatizer& lemmatizer;
  const Embedder& embedder;
};

/// For each lemma, the senses that have any example, each with the mean of its examples' vectors.
/// A lemma's vectors do not depend on which other lemmas are asked for.
std::vector<SenseVectors> make_vectors(std::span<const std::string> lemmas, const Sources& sources,
                                       const std::vector<inventory::TaggedSentence>& tagged_text,
                                       const Calibration& calibration);

}  // namespace sensedrift::senses
