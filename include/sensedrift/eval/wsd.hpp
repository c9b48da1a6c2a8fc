#pragma once

#include <cstddef>
#include <ostream>
#include <set>
#include <string>
#include <vector>

#include "sensedrift/inventory/inventory.hpp"
#include "sensedrift/records/sense.hpp"
#include "sensedrift/senses/embedder.hpp"
#include "sensedrift/text/lemmatizer.hpp"

namespace sensedrift::eval {

/// Percentages. Every instance is answered, so F1 is the share that is right. Where no sense has a vector, the answer
/// is the inventory's first.
struct WsdScores {
  std::size_t instances = 0;
  double f1 = 0;              ///< With the file's parts of speech.
  double f1_own_pos = 0;      ///< With those that the tagger predicts.
  double f1_not_first = 0;    ///< Over the instances whose sense is not the first.
  double f1_first_sense = 0;  ///< Of always answering the first sense.
};

std::set<std::string> lemmas_in(const std::vector<inventory::TaggedSentence>& test_set);

WsdScores score_wsd(const std::vector<inventory::TaggedSentence>& test_set, const SenseTable& table,
                    const senses::Embedder& embedder, const inventory::Inventory& inventory,
                    const text::Lemmatizer& lemmatizer);

void print(std::ostream& out, const WsdScores& scores);

}  // namespace sensedrift::eval
