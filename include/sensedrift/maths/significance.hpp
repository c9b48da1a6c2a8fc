#pragma once

#include <span>
#include <optional>
#include <cstddef>
#include <vector>

namespace sensedrift::maths {

/// A 95% interval reaches this many standard errors to each side.
constexpr double z95 = 1.959964;

/// The chance that a standard normal number is above `z`.
double normal_tail(double z);

struct Interval {
  double low = 0;
  double high = 0;
};

/// Wilson's 95% interval for a share among this many independent things.
Interval wilson_interval(double share, double count);

/// What a search for the highest of many overlapping sums counts for, in independent tests, when it finds `z`
/// (Siegmund and Venkatraman 1995).
namespace tries {

/// Sums from one end of a series of this length to anywhere.
double from_one_end(double z, std::size_t length);

/// Sums over any stretch inside it.
double inside(double z, std::size_t length);

/// Differences between all that is before some place and all that is after it.
double of_splits(double z, std::size_t length);

}  // namespace tries

/// Tests that are far from their null's edge have p-values near 1, and can never be found by chance. This estimates
/// the others from the p-values between 0.05 and `highest` (Storey 2002; Tian and Ramdas 2019).
double nulls_near_the_edge(std::span<const double> p_values, double highest);

/// Benjamini and Hochberg's false discovery rate over a family of tests.
class Discoveries {
 public:
  /// `nulls` is how many of the tests could be found by chance; by default all.
  Discoveries(std::vector<double> p_values, double rate, std::optional<double> nulls = {});

  /// The lowest rate at which a test with this p-value is a discovery.
  [[nodiscard]] double q(double p) const;
  [[nodiscard]] bool accepts(double p) const { return q(p) <= rate_; }

  /// The p-value that one more discovery would need.
  [[nodiscard]] double next_level() const;

 private:
  std::vector<double> p_values_;  ///< Sorted.
  std::vector<double> q_values_;
  double rate_;
  double nulls_;
};

}  // namespace sensedrift::maths
