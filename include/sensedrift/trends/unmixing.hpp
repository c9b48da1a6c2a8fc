#pragma once

#include <cstdint>
#include <span>

#include "sensedrift/trends/documents.hpp"

/// A tagger's errors flatten every curve. The shares under which the uses' own likelihoods are highest are
/// free of that.
namespace sensedrift::trends {

struct Reliability {
  Eigen::ArrayXd of_use;  ///< For each sense, what a tagged use is worth, where one whose sense is known is worth 1.
  double checked = 0;     ///< Uses of the checked sample.
};

/// Replaces the shares of the cells. `uses` are as in `Tally`; `rows` has the row of each sense that has one.
Reliability unmix(Cells& cells, std::span<const TaggedUse* const> uses, std::span<const std::uint32_t> rows);

}  // namespace sensedrift::trends
