#include "sensedrift/trends/changes.hpp"

#include <algorithm>
#include <cmath>

namespace sensedrift::trends {
namespace {

/// Epochs in which one sense leads.
struct Reign {
  std::size_t sense = 0;
  std::size_t begin = 0;
  std::size_t end = 0;
};

std::vector<Reign> reigns_in(const Series& fitted) {
  constexpr double rounding_noise = 1e-9;
  const auto epochs = fitted.front().size();
  std::vector<std::vector<std::size_t>> leaders(epochs);
  for (std::size_t epoch = 0; epoch < epochs; ++epoch) {
    double highest = fitted.front()[epoch];
    for (const auto& curve : fitted) highest = std::max(highest, curve[epoch]);
    for (std::size_t sense = 0; sense < fitted.size(); ++sense) {
      if (fitted[sense][epoch] >= highest - rounding_noise) leaders[epoch].push_back(sense);
    }
  }
  std::vector<Reign> reigns;
  for (std::size_t begin = 0; begin < epochs; begin = reigns.back().end) {
    // Of senses that tie, the one that then leads longest: a tie is no change.
    Reign longest{0, begin, begin};
    for (const auto sense : leaders[begin]) {
      auto end = begin;
      while (end < epochs && std::ranges::count(leaders[end], sense) > 0) ++end;
      if (end > longest.end) longest = {sense, begin, end};
    }
    reigns.push_back(longest);
  }
  return reigns;
}

double safe_lead(const Series& counts, const Reign& reign, std::size_t other) {
  // One more use of each keeps the error of a handful of uses from being zero.
  double leader_uses = 1;
  double other_uses = 1;
  double all_uses = 2;
  for (auto epoch = reign.begin; epoch < reign.end; ++epoch) {
    leader_uses += counts[reign.sense][epoch];
    other_uses += counts[other][epoch];
    for (const auto& sense : counts) all_uses += sense[epoch];
  }
  const double lead = (leader_uses - other_uses) / all_uses;
  return lead - 2 * std::sqrt(((leader_uses + other_uses) / all_uses - lead * lead) / all_uses);
}

}  // namespace

std::vector<Takeover> find_changes(const Series& counts, const Series& fitted) {
  const auto reigns = reigns_in(fitted);
  std::vector<Takeover> changes;
  for (std::size_t next = 1; next < reigns.size(); ++next) {
    const auto& before = reigns[next - 1];
    const auto& after = reigns[next];
    changes.push_back({after.begin, before.sense, after.sense,
                       std::min(safe_lead(counts, before, after.sense), safe_lead(counts, after, before.sense))});
  }
  return changes;
}

}  // namespace sensedrift::trends
