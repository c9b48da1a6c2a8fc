#include "sensedrift/maths/significance.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sensedrift::maths {
namespace {

/// The chance that moving one edge of a sum does not raise it, where the edge has this part of the sum's variance.
double edge_stays(double z, double part) {
  const double half = std::max(z, 1.0) * std::sqrt(part) / 2;
  const double below = 1 - normal_tail(half);
  const double density = std::exp(-half * half / 2) / std::sqrt(2 * std::numbers::pi);
  return 2 * half * (below - 0.5) / (half * below + density);
}

/// Over the lengths from 1 to one below `length`.
double sum_over_lengths(std::size_t length, const auto& term) {
  double sum = 0;
  for (std::size_t part = 1; part < length; ++part) {
    sum += term(static_cast<double>(part), static_cast<double>(length - part));
  }
  return std::max(sum, 1.0);
}

}  // namespace

double normal_tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

Interval wilson_interval(double share, double count) {
  const double pull = z95 * z95 / count;
  const double reach = std::sqrt(pull * share * (1 - share) + pull * pull / 4);
  return {std::clamp((share + pull / 2 - reach) / (1 + pull), 0.0, share),
          std::clamp((share + pull / 2 + reach) / (1 + pull), share, 1.0)};
}

double tries::from_one_end(double z, std::size_t length) {
  return sum_over_lengths(length, [&](double part, double /*rest*/) { return edge_stays(z, 1 / part); });
}

double tries::inside(double z, std::size_t length) {
  return sum_over_lengths(length,
                          [&](double part, double rest) { return (rest - 1) * std::pow(edge_stays(z, 1 / part), 2); });
}

double tries::of_splits(double z, std::size_t length) {
  return sum_over_lengths(length, [&](double part, double rest) { return edge_stays(z, 1 / part + 1 / rest); });
}

Discoveries::Discoveries(std::vector<double> p_values, double rate)
    : p_values_{std::move(p_values)}, q_values_(p_values_.size() + 1, 1), rate_{rate} {
  std::ranges::sort(p_values_);
  for (auto rank = p_values_.size(); rank > 0; --rank) {
    q_values_[rank - 1] = std::min(q_values_[rank], p_values_[rank - 1] * tests_for_each(rank));
  }
}

double Discoveries::q(double p) const {
  const auto rank = static_cast<std::size_t>(std::ranges::upper_bound(p_values_, p) - p_values_.begin());
  return std::min(q_values_[rank], p * tests_for_each(rank));
}

double Discoveries::next_level() const {
  const auto found = static_cast<std::size_t>(std::ranges::upper_bound(q_values_, rate_) - q_values_.begin());
  return rate_ / tests_for_each(found + 1);
}

double Discoveries::tests_for_each(std::size_t discoveries) const {
  return std::max(static_cast<double>(p_values_.size()) / std::max(static_cast<double>(discoveries), 1.0), 1.0);
}

}  // namespace sensedrift::maths
