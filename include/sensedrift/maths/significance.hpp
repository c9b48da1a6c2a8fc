#pragma once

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

/// What a search for the highest of many overlapping sums counts for, in independent tests, when it finds `z`,
/// by Siegmund's approximation.
namespace tries {

/// Sums from one end of a series of this length to anywhere.
double from_one_end(double z, std::size_t length);

/// Sums over any stretch inside it.
double inside(double z, std::size_t length);

/// Differences between all that is before some place and all that is after it.
double of_splits(double z, std::size_t length);

}  // namespace tries

/// Benjamini and Hochberg's false discovery rate over a family of tests.
class Discoveries {
 public:
  Discoveries(std::vector<double> p_values, double rate);

  /// The lowest rate at which a test with this p-value is a discovery.
  [[nodiscard]] double q(double p) const;
  [[nodiscard]] bool accepts(double p) const { return q(p) <= rate_; }

  /// The p-value that one more discovery would need.
  [[nodiscard]] double next_level() const;

 private:
  [[nodiscard]] double tests_for_each(std::size_t discoveries) const;

  std::vector<double> p_values_;  ///< Sorted.
  std::vector<double> q_values_;
  double rate_;
};

}  // namespace sensedrift::maths
