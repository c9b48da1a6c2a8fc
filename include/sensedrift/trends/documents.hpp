#pragma once

#include <span>
#include <vector>

#include <Eigen/Core>

#include "sensedrift/trends/tally.hpp"

/// Uses cluster in documents, so a document with many is worth fewer independent ones.
namespace sensedrift::trends {

/// What the documents of each cell say, where a cell is one genre in one epoch.
struct Cells {
  Eigen::ArrayXXd shares;    ///< Senses by cells.
  Eigen::ArrayXd weight;     ///< The sum of its documents' weights.
  Eigen::ArrayXd heaviest;   ///< The highest of those.
  Eigen::ArrayXd variance;   ///< Of a sum of such weighted documents, if one use has a variance of 1.
  Eigen::ArrayXd inflation;  ///< For each sense, at least 1: how much more its documents differ than their weights say.
  Eigen::ArrayXd freedom;    ///< For each sense: how many documents show that.
  /// Of each document in turn: its cell, and what one of its uses weighs.
  std::vector<std::pair<Eigen::Index, double>> documents;
};

/// `counts` are as in `Tally`, and `cell_of` has an entry for each. Rows of a table that are no
/// documents are simply added up.
Cells weigh_documents(std::span<const Count> counts, std::span<const Eigen::Index> cell_of, Eigen::Index senses,
                      Eigen::Index cells, bool are_documents);

}  // namespace sensedrift::trends
