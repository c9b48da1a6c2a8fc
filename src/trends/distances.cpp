#include "sensedrift/trends/distances.hpp"

#include <cmath>

#include "sensedrift/maths/statistics.hpp"
#include "sensedrift/records/results.hpp"

namespace sensedrift::trends {
namespace {

constexpr double fixed_point = 1 << 24;

}  // namespace

void MeanVector::add(std::span<const std::int8_t> vector, double weight) {
  std::vector<float> unit{vector.begin(), vector.end()};
  maths::normalise(unit);
  sums_.resize(unit.size());
  for (std::size_t at = 0; at < unit.size(); ++at) sums_[at] += std::llround(unit[at] * weight * fixed_point);
  weight_ += std::llround(weight * fixed_point);
}

std::vector<float> MeanVector::value() const {
  std::vector<float> mean;
  mean.reserve(sums_.size());
  for (const auto sum : sums_) {
    mean.push_back(static_cast<float>(static_cast<double>(sum) / static_cast<double>(weight_)));
  }
  return mean;
}

Distances distances_between(const MeanVector& first, const MeanVector& second) {
  auto a = first.value();
  auto b = second.value();
  if (a.empty() || b.empty()) return {not_available, not_available};
  const double apd = 1.0 - maths::dot(a, b);
  maths::normalise(a);
  maths::normalise(b);
  return {apd, 1.0 - maths::dot(a, b)};
}

}  // namespace sensedrift::trends
