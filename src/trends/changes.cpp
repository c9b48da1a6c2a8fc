#include "sensedrift/trends/changes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/math/tools/roots.hpp>

#include "sensedrift/maths/significance.hpp"

namespace sensedrift::trends {
namespace {

std::vector<Reign> reigns_in(const ArrayXXd& fitted) {
  constexpr double rounding_noise = 1e-9;
  const ArrayXd highest = fitted.colwise().maxCoeff() - rounding_noise;
  std::vector<Reign> reigns;
  for (Index begin = 0; begin < fitted.cols(); begin = reigns.back().epochs.end) {
    // Of senses that tie, the one that then leads longest: a tie is no change.
    Reign longest{0, {begin, begin + 1}};
    for (Index sense = fitted.rows() - 1; sense >= 0; --sense) {
      auto end = begin;
      while (end < fitted.cols() && fitted(sense, end) >= highest[end]) ++end;
      if (end >= longest.epochs.end) longest = {sense, {begin, end}};
    }
    reigns.push_back(longest);
  }
  return reigns;
}

/// One sense's share less another's, over its standard error where they are equal.
double lead_score(const Pooled& pooled, Index sense, Index rival) {
  const double variance = (pooled.shares[sense] + pooled.shares[rival]) * pooled.variance();
  return variance > 0 ? (pooled.shares[sense] - pooled.shares[rival]) / std::sqrt(variance) : 0;
}

struct Lead {
  double z = 0;
  double p = 0;
};

/// Over the rival that it leads least surely.
Lead lead_of(const History& history, Index sense, Stretch epochs) {
  const auto pooled = pool(history.evidence, epochs);
  if (pooled.is_one_document) return {0, 1};
  const double unrivalled = 1 / std::sqrt(pooled.variance());
  Lead weakest{unrivalled, history.scatter_of(sense).tail(unrivalled)};
  for (Index rival = 0; rival < history.senses(); ++rival) {
    if (rival == sense) continue;
    const double z = lead_score(pooled, sense, rival);
    // A rare rival's own scatter hardly moves the lead.
    const double part =
        std::min((2 * pooled.shares[rival] + 1e-9) / (pooled.shares[rival] + pooled.shares[sense]), 1.0);
    const double p = std::max(history.scatter_of(sense).tail(z), history.scatter_of(rival).tail(z / std::sqrt(part)));
    if (p > weakest.p) weakest = {z, p};
  }
  return weakest;
}

/// The counts chose the reign's ends, so it is one of many tries. But an end at a step whose date is sure was not
/// chosen for the lead that it gives.
void test(const History& history, Reign& reign) {
  const auto [z, p] = lead_of(history, reign.sense, reign.epochs);
  const auto [begin, end] = reign.epochs;
  const auto tries = [&, score = z](int free_ends) {
    const auto length = history.evidence.epochs.size();
    if (free_ends == 0) return 1.0;
    return free_ends == 1 ? maths::tries::from_one_end(score, length) : maths::tries::inside(score, length);
  };
  const int ends = (begin > 0 ? 1 : 0) + (end < history.length() ? 1 : 0);
  const auto step = clearest_split(history.evidence, reign.sense, {0, history.length()}, 0,
                                   history.scatter_of(reign.sense).typical());
  const double pinned = ends > 0 && (begin == step.epoch || end == step.epoch) ? step.chance : 0;
  reign.p = std::min(p * std::lerp(tries(ends), tries(std::max(ends - 1, 0)), pinned), 1.0);
}

/// Where the lead may have passed, going by the chance that each epoch by itself gives to either side.
EpochRange date_interval(const History& history, const Reign& before, const Reign& after) {
  const double scatter =
      std::max(history.scatter_of(before.sense).typical(), history.scatter_of(after.sense).typical());
  const auto first = before.epochs.begin + 1;
  ArrayXd chances = ArrayXd::Zero(after.epochs.end - first);
  for (Index date = 1; date < chances.size(); ++date) {
    const auto epoch = pool(history.evidence, {first + date - 1, first + date});
    const double z = std::clamp(lead_score(epoch, before.sense, after.sense) / std::sqrt(scatter), -8.0, 8.0);
    chances[date] = chances[date - 1] + std::log(maths::normal_tail(-z) / maths::normal_tail(z));
  }
  chances = (chances - chances.maxCoeff()).exp();
  std::partial_sum(chances.begin(), chances.end(), chances.begin());
  const auto quantile = [&](double part) {
    return static_cast<std::uint32_t>(first + (chances < part * chances.maxCoeff()).count());
  };
  return {quantile(0.025), quantile(0.975)};
}

}  // namespace

std::vector<Reign> find_reigns(const History& history) {
  constexpr double easily_chance = 0.2;
  auto reigns = reigns_in(history.fitted);
  if (!history.is_tested()) return reigns;
  for (auto& reign : reigns) test(history, reign);
  while (!reigns.empty()) {
    // Of those that are as weak, the shortest goes first.
    auto weakest = std::ranges::max_element(
        reigns, {}, [](const Reign& reign) { return std::pair{reign.p, -reign.epochs.size()}; });
    if (weakest->p <= easily_chance) break;
    const auto next = reigns.erase(weakest);
    if (next == reigns.begin() || next == reigns.end() || next[-1].sense != next->sense) continue;
    next[-1].epochs.end = next->epochs.end;
    test(history, next[-1]);
    reigns.erase(next);
  }
  return reigns;
}

double p_of_any_change(const std::vector<Reign>& reigns) {
  double p = 1;
  const auto surest = std::ranges::min_element(reigns, {}, &Reign::p);
  for (const auto& reign : reigns) {
    if (reign.sense != surest->sense) p = std::min(p, reign.p);
  }
  return p;
}

Change change_between(const History& history, const Reign& before, const Reign& after) {
  auto date = after.epochs.begin;
  while (date > before.epochs.end && history.fitted(after.sense, date - 1) > history.fitted(before.sense, date - 1)) {
    --date;
  }
  Change change{static_cast<std::uint32_t>(date), static_cast<std::uint32_t>(before.sense),
                static_cast<std::uint32_t>(after.sense)};
  const auto [earliest, latest] =
      history.is_tested() ? date_interval(history, before, after) : EpochRange{change.epoch, change.epoch};
  change.interval = {std::min(earliest, change.epoch), std::max(latest, change.epoch)};
  const ArrayXd gains = pool(history.evidence, after.epochs).shares - pool(history.evidence, before.epochs).shares;
  change.size = (gains[after.sense] - gains[before.sense]) / 2;
  for (std::size_t side = 0; const auto& reign : {before, after}) {
    const auto sum = [&](const ArrayXXd& all) {
      return all.row(reign.sense).segment(reign.epochs.begin, reign.epochs.size()).sum();
    };
    change.similarity.at(side) = sum(history.evidence.similarity) / sum(history.evidence.seen);
    change.confidence.at(side++) = sum(history.evidence.confidence) / sum(history.evidence.seen);
  }
  return change;
}

bool is_stable(const History& history) {
  constexpr double level = 0.05;
  const auto reigns = reigns_in(history.fitted);
  const auto length = history.length();
  const auto parts = std::min<Index>(length, 3);
  for (Index part = 0; part < parts; ++part) {
    const Stretch epochs{length * part / parts, length * (part + 1) / parts};
    if (reigns.size() > 1 || (history.is_tested() && lead_of(history, reigns.front().sense, epochs).p > level)) {
      return false;
    }
  }
  return true;
}

double detectable_size(const History& history, double level) {
  constexpr double for_four_in_five = 1.7;  // standard errors: both reigns must pass, and the scatter is unsure
  const auto& worth = history.evidence.worth;
  Index middle = 1;
  for (double early = worth[0]; middle + 1 < history.length() && 2 * early + worth[middle] < worth.sum();) {
    early += worth[middle++];
  }
  const auto early = pool(history.evidence, {0, middle});
  const auto late = pool(history.evidence, {middle, history.length()});
  if (early.is_one_document || late.is_one_document) return 1;
  Index leader = 0;
  history.fitted.rowwise().sum().maxCoeff(&leader);
  const auto& scatter = history.scatter_of(leader);
  const auto miss = [&](double z) {
    return scatter.tail(z) * maths::tries::from_one_end(z, history.evidence.epochs.size()) - level;
  };
  const double error = std::sqrt(std::max(early.variance(), late.variance()));
  if (miss(1 / error) >= 0) return 1;
  const double z =
      boost::math::tools::bisect(miss, -1.0, 1 / error, boost::math::tools::eps_tolerance<double>{12}).second;
  return std::min((z + for_four_in_five * std::sqrt(scatter.typical())) * error, 1.0);
}

}  // namespace sensedrift::trends
