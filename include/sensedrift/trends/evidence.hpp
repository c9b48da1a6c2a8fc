#pragma once

#include <cstdint>
#include <vector>

#include <Eigen/Core>

#include "sensedrift/trends/frame.hpp"
#include "sensedrift/trends/tally.hpp"

namespace sensedrift::trends {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::Index;

/// Some of a word's epochs in a row.
struct Stretch {
  Index begin = 0;
  Index end = 0;

  [[nodiscard]] Index size() const { return end - begin; }
};

/// What a word's tags say of each epoch. Rows are its senses that have a use, and columns the epochs in which it has
/// one.
struct Evidence {
  std::vector<std::uint32_t> senses;  ///< As in `Count`.
  std::vector<std::uint32_t> epochs;
  ArrayXd times;
  ArrayXXd counts;
  ArrayXXd seen, similarity, confidence;  ///< Sums, as in `Count`.
  ArrayXXd shares;     ///< With documents weighed, the tagger's errors undone, and one mix of genres.
  ArrayXd worth;       ///< Of each epoch, in independent uses.
  ArrayXd heaviest;    ///< The most that one document gives of that.
  ArrayXd inflation;   ///< Of each sense's variance, by its documents and by the tagger's doubts.
  ArrayXd freedom;     ///< As in `Cells`.
  ArrayXd misreading;  ///< The variance of what the tagger gets wrong of a sense in all epochs alike, if one use has 1.
  ArrayXXd genres;     ///< The worth of each in each epoch.
  /// How far an epoch's genres are from the one mix. The squared length of a column, or of a mean or a difference of
  /// columns, is the variance that comes from not knowing the genres' effects.
  ArrayXXd imbalance;

  [[nodiscard]] Index length() const { return times.size(); }
};

/// Without `weighs`, every use counts alike and genres are ignored, as in the paper. It uses up the counts.
Evidence gather_evidence(Tally& tally, const Frame& frame, bool weighs);

/// Several epochs as one.
struct Pooled {
  ArrayXd shares;
  double worth = 0;
  ArrayXd imbalance;
  bool is_one_document = false;  ///< Or nearly. Then it says nothing about the language.

  /// If one use has a variance of 1.
  [[nodiscard]] double variance() const { return 1 / worth + imbalance.square().sum(); }
};

Pooled pool(const Evidence& evidence, Stretch stretch);

/// Of the difference between their shares, if one use has a variance of 1.
double variance_between(const Pooled& first, const Pooled& second);

/// How far apart a sense's shares in the two are, as a standard normal number.
double step_score(const Pooled& first, const Pooled& second, Index sense);

struct Split {
  Index epoch = 0;  ///< The first after it.
  double deviance = -1;
  double chance = 0;  ///< That it is here and nowhere else, if the counts scatter as given.
};

/// Where a sense's share differs most clearly between the epochs before and after. `sign` is that of the gain that is
/// looked for, or 0 for either.
Split clearest_split(const Evidence& evidence, Index sense, Stretch epochs, double sign, double scatter = 1);

}  // namespace sensedrift::trends
