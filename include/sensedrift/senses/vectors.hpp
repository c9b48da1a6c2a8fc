#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "sensedrift/inventory/checked_uses.hpp"
#include "sensedrift/inventory/inventory.hpp"
#include "sensedrift/records/sense.hpp"
#include "sensedrift/senses/embedder.hpp"
#include "sensedrift/senses/recipe.hpp"
#include "sensedrift/text/lemmatizer.hpp"

namespace sensedrift::senses {

/// What sense vectors are made from.
struct Sources {
  Recipe recipe;
  const inventory::Inventory& inventory;
  const text::Lemmatizer& lemmatizer;
  const Embedder& embedder;
  std::span<const inventory::CheckedUse> corrections;
  std::set<std::string> held_out;  ///< Dictionary examples that must not be used, since they are a test.
};

/// Adds to the calibration what all definitions have in common.
void calibrate_definitions(Calibration& calibration, const Sources& sources);

/// Gives each sense a weighted sum of the vectors of all that shows its meaning. Any rank may encode the sentences.
/// A lemma's vectors do not depend on which other lemmas are asked for. What it is given must outlive it.
class VectorMaker {
 public:
  VectorMaker(std::span<const std::string> lemmas, const Sources& sources,
              const std::vector<inventory::TaggedSentence>& semcor, const Calibration& calibration);
  ~VectorMaker();
  VectorMaker(const VectorMaker&) = delete;
  VectorMaker& operator=(const VectorMaker&) = delete;

  /// The sentences to encode, in portions of some seconds' work.
  [[nodiscard]] std::vector<std::vector<Context>> portions() const;
  /// What the embedder gives for each portion, in order. That makes the sums the same on any ranks and threads.
  void add(const std::vector<std::vector<float>>& vectors);
  /// By lemma.
  std::vector<SenseVectors> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sensedrift::senses
