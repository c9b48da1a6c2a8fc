#include "sensedrift/trends/history.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "sensedrift/maths/significance.hpp"
#include "sensedrift/maths/statistics.hpp"

namespace sensedrift::trends {
namespace {

void fit_quartics(History& history) {
  constexpr Index highest_degree = 4;
  const auto degree = static_cast<int>(std::min(highest_degree, history.length() - 1));
  for (Index sense = 0; sense < history.senses(); ++sense) {
    const ArrayXd shares = history.evidence.shares.row(sense);
    std::ranges::copy(maths::fit_polynomial(history.evidence.times, shares, degree), history.fitted.row(sense).begin());
  }
}

/// The median gain of the last few epochs: a step among them is no slope.
double recent_slope(const History& history, Index sense) {
  std::array<double, 5> gains{};
  auto epoch = history.length() - 1;
  for (auto& gain : gains) {
    if (epoch > 0) gain = history.fitted(sense, epoch) - history.fitted(sense, epoch - 1);
    --epoch;
  }
  std::ranges::sort(gains);
  return gains[gains.size() / 2];
}

/// The pace of change is not constant, so a thick last epoch counts for more than it does in the trend; and half of the
/// recent slope goes on.
ArrayXd foreseen_shares(const History& history) {
  constexpr double worth_for_half_its_say = 250;
  const auto last = history.length() - 1;
  const double worth = history.evidence.worth[last];
  ArrayXd shares = history.fitted.col(last);
  shares += worth / (worth + worth_for_half_its_say) * (history.evidence.shares.col(last) - shares) / 2;
  for (Index sense = 0; sense < history.senses(); ++sense) shares[sense] += recent_slope(history, sense) / 2;
  return shares.max(0) / shares.max(0).sum();
}

void fit_trends(History& history, double next_time) {
  const auto& evidence = history.evidence;
  const auto next = history.length();
  ArrayXXd shares{history.senses(), next + 1};
  ArrayXXd worth{history.senses(), next + 1};
  for (Index sense = 0; sense < history.senses(); ++sense) {
    const auto trend = smooth(evidence, sense, next_time);
    shares.row(sense) = trend.shares;
    worth.row(sense) = trend.worth;
    history.scatter.push_back(trend.scatter);
  }
  shares.rowwise() /= shares.colwise().sum().eval();
  history.fitted = shares.leftCols(next);
  shares.col(next) = foreseen_shares(history);
  const auto interval = [&](Index sense, Index epoch) {
    const double of_genres = evidence.imbalance.col(std::min(epoch, next - 1)).square().sum();
    const double variance =
        1 / worth(sense, epoch) + of_genres * history.scatter_of(sense).typical() + evidence.misreading[sense];
    return maths::wilson_interval(shares(sense, epoch), 1 / variance);
  };
  for (Index sense = 0; sense < history.senses(); ++sense) {
    for (Index epoch = 0; epoch < next; ++epoch) {
      const auto [low, high] = interval(sense, epoch);
      history.low(sense, epoch) = low;
      history.high(sense, epoch) = high;
    }
    const auto [low, high] = interval(sense, next);
    // The next epoch may well have no use of a rare sense, though its share is above 0.
    const double share = shares(sense, next);
    const double reach = maths::z95 / std::sqrt(4 * worth(sense, next));
    const auto bound = [&](double angle) {
      return std::pow(std::sin(std::clamp(std::asin(std::sqrt(share)) + angle, 0.0, std::numbers::pi / 2)), 2);
    };
    if (next > 1) history.forecasts.push_back({0, share, std::min(low, bound(-reach)), std::max(high, bound(reach))});
  }
}

}  // namespace

History fit_history(Tally& tally, const Frame& frame, config::Method method) {
  const bool is_robust = method == config::Method::robust;
  History history{gather_evidence(tally, frame, is_robust)};
  if (history.length() == 0) return history;
  history.fitted = history.low = history.high = ArrayXXd::Constant(history.senses(), history.length(), not_available);
  if (is_robust) {
    fit_trends(history, frame.next.time);
  } else {
    fit_quartics(history);
  }
  return history;
}

}  // namespace sensedrift::trends
