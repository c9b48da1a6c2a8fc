#include "sensedrift/maths/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include <Eigen/QR>

namespace sensedrift::maths {
namespace {

template <class Number>
auto as_vector(std::span<const Number> values) {
  return Eigen::Map<const Eigen::VectorX<Number>>{values.data(), std::ssize(values)};
}

}  // namespace

std::vector<double> fit_polynomial(std::span<const double> x, std::span<const double> y, int degree) {
  // Fourth powers of years are hopelessly ill-conditioned; those of numbers between -1 and 1 are not.
  const auto [low, high] = std::ranges::minmax(x);
  const Eigen::ArrayXd centred = (2 * as_vector(x).array() - low - high) / (high > low ? high - low : 1);
  Eigen::MatrixXd powers = Eigen::MatrixXd::Ones(centred.size(), degree + 1);
  for (int power = 1; power <= degree; ++power) powers.col(power) = powers.col(power - 1).array() * centred;
  const Eigen::VectorXd fitted = powers * powers.householderQr().solve(as_vector(y));
  return {fitted.begin(), fitted.end()};
}

double pearson(std::span<const double> first, std::span<const double> second) {
  const Eigen::VectorXd a = as_vector(first).array() - as_vector(first).mean();
  const Eigen::VectorXd b = as_vector(second).array() - as_vector(second).mean();
  constexpr double rounding_noise = 1e-12;
  if (a.norm() < rounding_noise || b.norm() < rounding_noise) return std::numeric_limits<double>::quiet_NaN();
  return a.dot(b) / (a.norm() * b.norm());
}

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

std::vector<double> ranks_of(std::span<const double> values) {
  std::vector<double> sorted{values.begin(), values.end()};
  std::ranges::sort(sorted);
  std::vector<double> ranks(values.size());
  std::ranges::transform(values, ranks.begin(), [&](double value) {
    const auto tied = std::ranges::equal_range(sorted, value);
    return static_cast<double>((tied.begin() - sorted.begin()) + (tied.end() - sorted.begin()) - 1) / 2;
  });
  return ranks;
}

double jensen_shannon_distance(std::span<const double> first, std::span<const double> second) {
  double divergence = 0;
  for (std::size_t index = 0; index < first.size(); ++index) {
    const double middle = (first[index] + second[index]) / 2;
    for (const double share : {first[index], second[index]}) {
      if (share > 0) divergence += share * std::log2(share / middle) / 2;
    }
  }
  return std::sqrt(std::max(divergence, 0.0));
}

float dot(std::span<const float> first, std::span<const float> second) {
  return as_vector(first).dot(as_vector(second));
}

void normalise(std::span<float> vector) {
  const float length = std::sqrt(dot(vector, vector));
  if (length == 0) return;
  for (auto& value : vector) value /= length;
}

void add_scaled(std::vector<float>& sum, std::span<const float> vector, float factor) {
  sum.resize(vector.size());
  for (std::size_t at = 0; at < sum.size(); ++at) sum[at] += factor * vector[at];
}

double adjusted_rand_index(std::span<const std::pair<std::string, std::string>> labels) {
  std::map<std::pair<std::string, std::string>, double> both;
  std::map<std::string, double> first, second;
  // Each thing makes a pair with all that came before it under the same label.
  double in_both = 0, in_first = 0, in_second = 0, all = 0, things = 0;
  for (const auto& pair : labels) {
    in_both += both[pair]++;
    in_first += first[pair.first]++;
    in_second += second[pair.second]++;
    all += things++;
  }
  if (in_both == in_first && in_both == in_second) return 1;
  const double expected = in_first * in_second / all;
  return (in_both - expected) / ((in_first + in_second) / 2 - expected);
}

}  // namespace sensedrift::maths
