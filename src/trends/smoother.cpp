#include "sensedrift/trends/smoother.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include <boost/math/special_functions/gamma.hpp>

#include "sensedrift/maths/significance.hpp"
namespace sensedrift::trends {
namespace {

// Variances are those of 2 asin(sqrt(share)), in which one use has a variance of 1 at any share.

/// What a walk adds from the first epoch to the last, and its prior.
constexpr std::array drifts{0.0, 0.001, 0.004, 0.016, 0.06, 0.25, 1.0, 4.0};
constexpr std::array drift_chances{0.3, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1};
constexpr double expected_steps = 0.3;
/// A normal density with this variance is as high as the flat one after a step.
constexpr double after_a_step = std::numbers::pi / 2;
constexpr double nothing = 1e-12;

constexpr auto factors = Scatter::factors;
using Models = Eigen::Array<double, factors.size(), drifts.size()>;
using Factors = Eigen::Array<double, factors.size(), 1>;
using Drifts = Eigen::Array<double, 1, drifts.size()>;

struct Belief {
  Models share;
  Models variance;
};

/// Scaled inverse chi-squared. The more documents show how the uses cluster, the less is left to fear.
Models prior_of(double documents) {
  const double half_freedom = std::clamp(documents / 4, 1.0, 6.0);
  const double scale = 1 + 1 / (1 + documents);
  Factors chances;
  double below = 0;
  for (std::size_t at = 0; at < factors.size(); ++at) {
    const double up_to =
        at + 1 == factors.size()
            ? 1
            : boost::math::gamma_q(half_freedom, scale * half_freedom / std::sqrt(factors.at(at) * factors.at(at + 1)));
    chances[static_cast<Index>(at)] = std::max(up_to - std::exchange(below, up_to), nothing);
  }
  return chances.matrix() * Drifts::Map(drift_chances.data()).matrix();
}

/// Half the binomial deviance of one use, in Bernstein's form, which needs no logarithm.
Models divergence(const Models& share, const Models& from) {
  const Models between = (share + 2 * from) * (1.0 / 3);
  return (share - from).square() / (2 * between * (1 - between) + nothing);
}

/// `far` is carried over to the time of `near`, unless there is a step between them. Their means are averaged, so the
/// result is a share; their agreement is judged by binomial deviance, which holds for a handful of uses too.
Belief join(const Belief& far, const Belief& near, const Models& drift, double step_chance,
            Models* likelihood = nullptr) {
  const Models carried = far.variance + drift;
  const Models gain = carried / (carried + near.variance);
  const Models mean = (far.share + gain * (near.share - far.share)).min(1).max(0);
  const Models half_deviance = divergence(far.share, mean) / carried + divergence(near.share, mean) / near.variance;
  const Models walked = (1 - step_chance) * (-half_deviance.max(0)).exp() * (carried + near.variance).rsqrt();
  const Models stepped = step_chance * (after_a_step + near.variance).rsqrt();
  if (likelihood != nullptr) *likelihood += (walked + stepped).log();
  const Models walk = walked / (walked + stepped);
  const Models share = (near.share + walk * (mean - near.share)).min(1).max(0);
  const Models between = walk * (1 - walk) * (mean - near.share).square() / (share * (1 - share) + nothing);
  return {share, near.variance * (1 - walk + walk * gain) + between};
}

void average(Trend& trend, Index epoch, const Belief& belief, const Models& chances) {
  const double share = std::clamp((chances * belief.share).sum(), 0.0, 1.0);
  const double between = (chances * (belief.share - share).square()).sum() / (share * (1 - share) + nothing);
  trend.shares[epoch] = share;
  trend.worth[epoch] = 1 / ((chances * belief.variance.min(after_a_step)).sum() + between);
}

/// Before a sense's first use and after its last there is nothing to scatter; nor while it has all uses.
Stretch telling_epochs(const ArrayXd& shares, const ArrayXd& worth) {
  const Eigen::ArrayX<bool> is_pure = shares.min(1 - shares) * worth < 0.05;
  const auto is_still = [&](Index epoch) {
    return is_pure[epoch] && is_pure[epoch - 1] && std::abs(shares[epoch] - shares[epoch - 1]) < 0.5;
  };
  Stretch telling{1, shares.size()};
  while (telling.size() > 0 && is_still(telling.begin)) ++telling.begin;
  while (telling.size() > 0 && is_still(telling.end - 1)) --telling.end;
  return telling;
}

/// Runs forward through some epochs, and weighs the models by those that tell.
class Filter {
 public:
  Filter(const Evidence& evidence, Index sense, Stretch epochs)
      : drift{Drifts::Map(drifts.data()).replicate<factors.size(), 1>() /
              std::max(evidence.times[evidence.length() - 1] - evidence.times[0], 0.01)},
        step_chance{expected_steps / static_cast<double>(std::max<Index>(evidence.length() - 1, 1))},
        chances{prior_of(evidence.freedom[sense]).log()},
        evidence_{evidence},
        sense_{sense},
        scatter_{evidence.inflation[sense] * Factors::Map(factors.data()).replicate<1, drifts.size()>()} {
    const auto telling = telling_epochs(evidence.shares.row(sense), evidence.worth);
    forward.reserve(static_cast<std::size_t>(epochs.size()));
    forward.push_back(seen(epochs.begin));
    for (Index epoch = epochs.begin + 1; epoch < epochs.end; ++epoch) {
      forward.push_back(join(forward.back(), seen(epoch), drift * (evidence.times[epoch] - evidence.times[epoch - 1]),
                             step_chance, epoch >= telling.begin && epoch < telling.end ? &chances : nullptr));
    }
    chances = (chances - chances.maxCoeff()).exp();
    chances /= chances.sum();
  }

  [[nodiscard]] Belief seen(Index epoch) const {
    return {Models::Constant(evidence_.shares(sense_, epoch)), scatter_ / evidence_.worth[epoch]};
  }

  [[nodiscard]] Scatter scatter() const {
    Scatter own{{}, evidence_.inflation[sense_]};
    Factors::Map(own.chances.data()) = chances.rowwise().sum();
    return own;
  }

  Models drift;
  double step_chance;
  Models chances;
  std::vector<Belief> forward;

 private:
  const Evidence& evidence_;
  Index sense_;
  Models scatter_;
};

}  // namespace

double Scatter::tail(double z) const {
  double p = 0;
  for (std::size_t at = 0; at < factors.size(); ++at) {
    p += chances.at(at) * maths::normal_tail(z / std::sqrt(inflation * factors.at(at)));
  }
  return p;
}

double Scatter::typical() const {
  std::size_t at = 0;
  for (double below = chances.front(); below < 0.5;) below += chances.at(++at);
  return inflation * factors.at(at);
}

Scatter scatter_within(const Evidence& evidence, Index sense, Stretch epochs) {
  return Filter{evidence, sense, epochs}.scatter();
}

Trend smooth(const Evidence& evidence, Index sense, double next_time) {
  const auto& times = evidence.times;
  const auto last = evidence.length() - 1;
  Filter filter{evidence, sense, {0, last + 1}};
  Trend trend{ArrayXd{last + 2}, ArrayXd{last + 2}, filter.scatter()};
  const auto& now = filter.forward.back();
  auto backward = filter.seen(last);
  average(trend, last + 1, {now.share, now.variance + filter.drift * (next_time - times[last]) + backward.variance},
          filter.chances);
  average(trend, last, now, filter.chances);
  for (Index epoch = last - 1; epoch >= 0; --epoch) {
    filter.forward.pop_back();
    const Models between = filter.drift * (times[epoch + 1] - times[epoch]);
    average(trend, epoch, join(backward, filter.forward.back(), between, filter.step_chance), filter.chances);
    backward = join(backward, filter.seen(epoch), between, filter.step_chance);
  }
  return trend;
}

}  // namespace sensedrift::trends
