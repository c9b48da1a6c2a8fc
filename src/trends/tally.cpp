#include "sensedrift/trends/tally.hpp"

#include <algorithm>
#include <map>

namespace sensedrift::trends {
namespace {

/// The uses of a document come in few runs, so it is these that are sorted.
std::vector<std::span<const TaggedUse>> runs_by_document(std::span<const TaggedUse> uses) {
  std::vector<std::uint64_t> keys;
  for (std::uint64_t at = 0; at < uses.size(); ++at) {
    if (at == 0 || uses[at].document != uses[at - 1].document) {
      keys.push_back((std::uint64_t{uses[at].document} << 32U) + at);
    }
  }
  if (!std::ranges::is_sorted(keys)) std::ranges::sort(keys);
  std::vector<std::span<const TaggedUse>> runs(keys.size());
  std::ranges::transform(keys, runs.begin(), [&](std::uint64_t key) {
    const auto rest = uses.subspan(static_cast<std::uint32_t>(key));
    const auto is_of_another = [&](const TaggedUse& use) { return use.document != rest.front().document; };
    return std::span{rest.begin(), std::ranges::find_if(rest, is_of_another)};
  });
  return runs;
}

Count& count_for(std::vector<Count>& counts, const TaggedUse& use) {
  for (auto count = counts.rbegin(); count != counts.rend() && count->document == use.document; ++count) {
    if (count->sense == use.sense) return *count;
  }
  return counts.emplace_back(use.document, use.sense);
}

}  // namespace

Tally tally_uses(std::span<const TaggedUse> uses, const Results& results) {
  Tally tally;
  tally.counts.reserve(uses.size());
  tally.uses.reserve(uses.size());
  std::vector<double> totals(results.epochs.size());
  std::map<std::pair<Pos, std::uint32_t>, double> apart;
  for (const auto run : runs_by_document(uses)) {
    for (const auto& use : run) {
      const auto epoch = results.epoch_of(use);
      if (epoch == no_epoch) continue;
      totals[epoch] += use.weight;
      if (use.sense == no_sense) {
        apart[{use.kind, epoch}] += use.weight;
        continue;
      }
      auto& count = count_for(tally.counts, use);
      count.uses += use.weight;
      count.seen += 1;
      count.similarity += static_cast<float>(use.similarity * thousandth);
      count.confidence += static_cast<float>(use.confidence * thousandth);
      tally.uses.push_back(&use);
    }
  }
  for (const auto& [place, count] : apart) {
    tally.kinds.push_back({0, place.first, place.second, count, count / totals[place.second]});
  }
  return tally;
}

std::vector<Doubt> doubts_of(std::span<const TaggedUse* const> uses) {
  constexpr float narrow_gap = 2;  // a tenth between their cosines
  std::vector<Doubt> doubts;
  for (const auto* use : uses) {
    if (use->likely[1] == no_sense || static_cast<float>(use->gaps[1]) * gap_unit >= narrow_gap) continue;
    doubts.push_back({{use->document, use->sense, use->weight, 1}, use->likely[use->likely[0] == use->sense ? 1 : 0]});
  }
  return doubts;
}

}  // namespace sensedrift::trends
