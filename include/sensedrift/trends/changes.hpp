#pragma once

#include <vector>

#include "sensedrift/trends/history.hpp"

/// Changes of dominant sense. Senses and epochs are the rows and columns of the `History`.
namespace sensedrift::trends {

/// Epochs in which one sense leads.
struct Reign {
  Index sense = 0;
  Stretch epochs;
  double p = 0;  ///< Against the claim that some other sense is as common in them.
};

/// Where a sense has the highest fitted share; in a tie the leader stays. Under tests, those that chance explains
/// easily are left out, and a sense's reigns on both sides of such a one are joined.
std::vector<Reign> find_reigns(const History& history);

/// Against the claim that at most one sense ever leads.
double p_of_any_change(const std::vector<Reign>& reigns);

/// All but its q-value and its rank.
Change change_between(const History& history, const Reign& before, const Reign& after);

/// Whether one sense has the highest trend throughout, and really leads early, in the middle and late.
bool is_stable(const History& history);

/// The size of a step in the middle of the evidence that would reach this p-value four times in five; at most 1.
double detectable_size(const History& history, double level);

}  // namespace sensedrift::trends
