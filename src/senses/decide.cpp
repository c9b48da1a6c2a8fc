#include "sensedrift/senses/decide.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include <Eigen/Core>

#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/parallel.hpp"
#include "sensedrift/maths/nearest.hpp"
#include "sensedrift/senses/judge.hpp"
namespace sensedrift::senses {
namespace {

constexpr std::size_t most_anchors = maths::Nearest::most_points;
constexpr std::size_t most_neighbours = 10;
constexpr std::size_t uses_per_neighbour = 5;
constexpr int rounds = 5;
constexpr float own_weight = 0.2F;
/// A use whose own best sense leads its neighbours' by this much keeps it, so that a rare sense is not outvoted.
constexpr float clear_lead = 0.1F;
/// Turns scores into logarithmic odds.
constexpr float sharpness = 18;
/// Shares are estimated from likelihoods. Neighbours come from all years, so they have less say there.
constexpr float own_weight_in_shares = 0.8F;
constexpr float temperature = 0.05F;
/// A use fits no sense if its best cosine is below the first, and below that share of what is usual for the word.
constexpr float poor_fit = 0.35F;
constexpr float poor_share = 0.65F;

using Scores = Eigen::ArrayXf;
using Point = Eigen::Matrix<float, sketch_size, 1>;
using Near = std::array<std::uint16_t, most_neighbours>;
using Sketch = Eigen::Matrix<std::int8_t, sketch_size, 1>;

float best_similarity(const Use& use) {
  return static_cast<float>(std::ranges::max(use.similarities)) * similarity_unit;
}

/// Without the prior. A sense that is not among the candidates is as bad as the worst of them.
Scores scores_of(const Use& use, const Case& word) {
  constexpr float unset = 9;
  Scores scores = Scores::Constant(std::ssize(word.senses), unset);
  for (std::size_t place = 0; place < most_candidates && use.candidates.at(place) < word.senses.size(); ++place) {
    const auto sense = use.candidates.at(place);
    scores[sense] = static_cast<float>(use.similarities.at(place)) * similarity_unit +
                    (word.is_robust && !word.is_induced ? bias(word.senses[sense], use.letters) : 0);
  }
  return (scores == unset).select(scores.minCoeff(), scores);
}

/// As many of each year as can be had, so that the thickest decades do not speak for all. They are drawn by their
/// lots, so that another device draws the same.
std::vector<std::size_t> choose_anchors(const Case& word, std::span<const std::size_t> members) {
  using Drawn = std::pair<std::uint64_t, std::size_t>;
  const auto bytes = [](const auto& array) {
    return std::string_view{reinterpret_cast<const char*>(array.data()), sizeof array};
  };
  std::map<std::int32_t, std::vector<Drawn>> by_year;
  for (const auto index : members) {
    const auto& use = word.uses[index];
    const auto hash = hash_of(bytes(use.similarities), bytes(use.sketch), use.letters);
    by_year[word.years[index]].emplace_back((std::uint64_t{use.lot} << 32U) + (hash >> 32U), index);
  }
  for (auto& [year, drawn] : by_year) std::ranges::make_heap(drawn, std::greater{});
  std::vector<std::size_t> anchors;
  while (anchors.size() < std::min(members.size(), most_anchors)) {
    std::vector<Drawn> turn;
    for (auto& [year, drawn] : by_year) {
      if (drawn.empty()) continue;
      std::ranges::pop_heap(drawn, std::greater{});
      turn.push_back(drawn.back());
      drawn.pop_back();
    }
    std::ranges::sort(turn);
    turn.resize(std::min(turn.size(), most_anchors - anchors.size()));
    std::ranges::transform(turn, std::back_inserter(anchors), &Drawn::second);
  }
  return anchors;
}

/// A sample of the uses of a word in one part of speech, whose scores have spread among neighbours.
class Anchors {
 public:
  Anchors(const Case& word, const std::vector<std::size_t>& chosen)
      : neighbours_{std::min(most_neighbours, chosen.size() / uses_per_neighbour + 1)},

        scores_(std::ssize(word.senses), std::ssize(chosen)) {
    for (const auto index : chosen) centre_ += Sketch::Map(word.uses[index].sketch.data()).cast<float>();
    centre_ /= static_cast<float>(chosen.size());
    for (Eigen::Index column = 0; const auto index : chosen) {
      points_.add(maths::Nearest::Point{point_of(word.uses[index]).data(), sketch_size});
      scores_.col(column++) = scores_of(word.uses[index], word);
    }
    std::vector<Near> near(chosen.size());
    std::ranges::transform(chosen, near.begin(), [&](std::size_t index) { return nearest(word.uses[index]); });
    const Eigen::ArrayXXf own = scores_;
    for (int round = 1; round < rounds; ++round) {
      Eigen::ArrayXXf next = own;
      for (Eigen::Index column = 0; const auto& some : near) {
        next.col(column) = mixed(own.col(column), some);
        ++column;
      }
      scores_ = next;
    }
  }

  [[nodiscard]] Scores smoothed(const Use& use, const Scores& own) const {
    return neighbours_ > 1 ? mixed(own, nearest(use)) : own;
  }

  /// The prior is from other text. The more neighbours speak for a use, the less it is needed.
  [[nodiscard]] float prior_weight() const {
    return 1 - 0.5F * static_cast<float>(neighbours_ - 1) / (most_neighbours - 1);
  }

 private:
  [[nodiscard]] Point point_of(const Use& use) const {
    return (Sketch::Map(use.sketch.data()).cast<float>() - centre_).normalized();
  }

  [[nodiscard]] Near nearest(const Use& use) const {
    Near near{};
    points_.find(maths::Nearest::Point{point_of(use).data(), sketch_size}, std::span{near}.first(neighbours_));
    return near;
  }

  [[nodiscard]] Scores mixed(const Scores& own, const Near& near) const {
    Scores sum = own_weight * own;
    const float weight = (1 - own_weight) / static_cast<float>(neighbours_);
    for (const auto anchor : std::span{near}.first(neighbours_)) sum += weight * scores_.col(anchor);
    return sum;
  }

  std::size_t neighbours_;
  Point centre_ = Point::Zero();
  maths::Nearest points_;
  Eigen::ArrayXXf scores_;
};

/// The best of the use's own candidates.
Decision best_of(const Use& use, const Scores& scores, const Case& word) {
  const auto candidates = std::span{use.candidates.begin(), std::ranges::find(use.candidates, no_sense)};
  const auto best = std::ranges::max_element(candidates, {}, [&](std::uint16_t sense) { return scores[sense]; });
  float in_group = 0;
  float all = 0;
  for (const auto sense : candidates) {
    const float odds = std::exp(sharpness * (scores[sense] - scores[*best]));
    all += odds;
    if (word.groups[sense] == word.groups[*best]) in_group += odds;
  }
  const auto similarity = use.similarities.at(static_cast<std::size_t>(best - candidates.begin()));
  return {*best, static_cast<float>(similarity) * similarity_unit, in_group / all};
}

/// The groups with the highest of these scores. The decision's own is always one.
void add_likelihoods(Decision& decision, const Use& use, const Scores& scores, const Case& word) {
  constexpr float widest_gap = 8;  // beyond it a sense is out of the question
  auto order = use.candidates;
  const auto candidates = std::span{order.begin(), std::ranges::find(order, no_sense)};
  std::ranges::partial_sort(candidates, candidates.end(), std::greater{},
                            [&](std::uint16_t sense) { return scores[sense]; });
  std::size_t kept = 0;
  bool has_own = false;
  for (const auto sense : candidates) {
    const auto is_twin = [&](std::uint16_t other) { return word.groups[other] == word.groups[sense]; };
    const float gap = (scores[candidates.front()] - scores[sense]) / temperature;
    const bool fits = kept + (has_own ? 0 : 1) < likely_senses && gap <= widest_gap;
    if (std::ranges::any_of(std::span{decision.likely}.first(kept), is_twin) || !(fits || is_twin(decision.sense))) {
      continue;
    }
    has_own = has_own || is_twin(decision.sense);
    decision.likely.at(kept) = sense;
    decision.gaps.at(kept++) = static_cast<std::uint8_t>(std::lround(std::min(gap, widest_gap) / gap_unit));
  }
}

void decide_together(const Case& word, std::span<const std::size_t> members, int threads,
                     std::vector<Decision>& decisions) {
  const auto chosen = choose_anchors(word, members);
  const Anchors anchors{word, chosen};
  Scores priors(std::ssize(word.senses));
  std::ranges::transform(word.senses, priors.begin(), prior);
  priors *= anchors.prior_weight();
  std::vector<float> fits(chosen.size());
  std::ranges::transform(chosen, fits.begin(), [&](std::size_t index) { return best_similarity(word.uses[index]); });
  std::ranges::sort(fits);
  const float least_fit = std::min(poor_fit, poor_share * fits[fits.size() / 2]);

  constexpr std::size_t stride = 1024;
  parallel_for((members.size() + stride - 1) / stride, threads, [&](std::size_t part) {
    for (const auto index : members.subspan(part * stride, std::min(stride, members.size() - part * stride))) {
      const auto& use = word.uses[index];
      const Scores own = scores_of(use, word);
      const Scores alone = own + priors;
      const auto by_itself = best_of(use, alone, word);
      const Scores smoothed = anchors.smoothed(use, own) + priors;
      const auto together = best_of(use, smoothed, word);
      auto& decision = decisions[index];
      decision = alone[by_itself.sense] - alone[together.sense] > clear_lead ? by_itself : together;
      add_likelihoods(decision, use, smoothed + own_weight_in_shares * (alone - smoothed), word);
      if (best_similarity(use) < least_fit) decision = {no_sense, best_similarity(use)};
    }
  });
}

}  // namespace

std::vector<Decision> decide(const Case& word, int threads) {
  std::vector<Decision> decisions(word.uses.size());
  std::map<Pos, std::vector<std::size_t>> by_pos;
  for (std::size_t index = 0; index < word.uses.size(); ++index) {
    const auto& use = word.uses[index];
    if (use.candidates.front() >= word.senses.size()) continue;
    if (word.is_robust && !word.is_induced) {
      by_pos[use.pos].push_back(index);
      continue;
    }
    const auto scores = scores_of(use, word);
    decisions[index] = best_of(use, scores, word);
    if (word.is_induced) add_likelihoods(decisions[index], use, scores, word);
  }
  for (const auto& [pos, members] : by_pos) decide_together(word, members, threads, decisions);
  return decisions;
}

}  // namespace sensedrift::senses
