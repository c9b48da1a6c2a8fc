#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sensedrift::maths {

/// The least-squares polynomial of this degree, at each `x`. The `x` are distinct, and more than `degree`.
std::vector<double> fit_polynomial(std::span<const double> x, std::span<const double> y, int degree);

/// NaN if either series is constant.
double pearson(std::span<const double> first, std::span<const double> second);

/// For normal numbers, the standard deviation over the median distance from their median.
constexpr double spread_by_median_deviation = 1.4826;

/// Of an even number of values, the upper of the middle two.
double median(std::vector<double> values);

/// From 0; values that tie share the mean of their ranks.
std::vector<double> ranks_of(std::span<const double> values);

/// Of two distributions, with base-2 logarithms: 0 if they are equal, 1 if they share nothing.
double jensen_shannon_distance(std::span<const double> first, std::span<const double> second);

float dot(std::span<const float> first, std::span<const float> second);

/// Scales to length 1. A zero vector stays as it is.
void normalise(std::span<float> vector);

/// An empty `sum` counts as zeros.
void add_scaled(std::vector<float>& sum, std::span<const float> vector, float factor);

/// How far two labellings of the same things agree on which belong together: 1 if wholly, about 0 by chance.
double adjusted_rand_index(std::span<const std::pair<std::string, std::string>> labels);

}  // namespace sensedrift::maths
