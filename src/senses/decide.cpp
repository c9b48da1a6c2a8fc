#include "sensedrift/senses/decide.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include <Eigen/Core>

#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/packing.hpp"
#include "sensedrift/base/parallel.hpp"
#include "sensedrift/senses/judge.hpp"

namespace sensedrift::senses {
namespace {

constexpr std::size_t most_anchors = 512;
constexpr std::size_t most_neighbours = 10;
constexpr std::size_t uses_per_neighbour = 5;
constexpr int rounds = 5;
constexpr float own_weight = 0.2F;
/// A use whose own best sense leads its neighbours' by this much keeps it, so that a rare sense is not outvoted.
constexpr float clear_lead = 0.1F;
/// Turns scores into logarithmic odds.
constexpr float sharpness = 18;
/// A use fits no sense if its best cosine is below the first, and below that share of what is usual for the word.
constexpr float poor_fit = 0.35F;
constexpr float poor_share = 0.65F;

using Scores = Eigen::ArrayXf;
using Point = Eigen::Matrix<float, sketch_size, 1>;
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
                    (word.is_robust ? bias(word.senses[sense], use.letters) : 0);
  }
  return (scores == unset).select(scores.minCoeff(), scores);
}

/// As many of each year as can be had, so that the thickest decades do not speak for all. They are drawn by their
/// lots, so that another device draws the same.
std::vector<std::size_t> choose_anchors(const Case& word, std::span<const std::size_t> members) {
  std::vector<std::tuple<std::int64_t, std::uint64_t, std::size_t>> order;
  order.reserve(members.size());
  for (const auto index : members) {
    const auto& use = word.uses[index];
    order.emplace_back(
        word.years[index],
        (std::uint64_t{use.lot} << 32U) + (hash_of(pack(use.similarities), pack(use.sketch), use.letters) >> 32U),
        index);
  }
  std::ranges::sort(order);
  std::map<std::int64_t, std::int64_t> taken;
  for (auto& [turn, hash, index] : order) turn = taken[turn]++;
  std::ranges::sort(order);
  std::vector<std::size_t> anchors(std::min(order.size(), most_anchors));
  for (std::size_t place = 0; place < anchors.size(); ++place) anchors[place] = std::get<2>(order[place]);
  return anchors;
}

/// A sample of the uses of a word in one part of speech, whose scores have spread among neighbours.
class Anchors {
 public:
  Anchors(const Case& word, const std::vector<std::size_t>& chosen)
      : neighbours_{std::min(most_neighbours, chosen.size() / uses_per_neighbour + 1)},
        points_(sketch_size, std::ssize(chosen)),
        scores_(std::ssize(word.senses), std::ssize(chosen)) {
    for (const auto index : chosen) centre_ += Sketch::Map(word.uses[index].sketch.data()).cast<float>();
    centre_ /= static_cast<float>(chosen.size());
    for (Eigen::Index column = 0; const auto index : chosen) {
      points_.col(column) = point_of(word.uses[index]);
      scores_.col(column++) = scores_of(word.uses[index], word);
    }
    std::vector<std::vector<Eigen::Index>> near(chosen.size());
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

  [[nodiscard]] std::vector<Eigen::Index> nearest(const Use& use) const {
    const Eigen::VectorXf cosines = points_.transpose() * point_of(use);
    std::vector<Eigen::Index> order(static_cast<std::size_t>(cosines.size()));
    std::iota(order.begin(), order.end(), 0);
    std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(neighbours_), std::greater{},
                              [&](Eigen::Index anchor) { return cosines[anchor]; });
    order.resize(neighbours_);
    return order;
  }

  [[nodiscard]] Scores mixed(const Scores& own, const std::vector<Eigen::Index>& near) const {
    Scores sum = own_weight * own;
    for (const auto anchor : near) sum += (1 - own_weight) / static_cast<float>(near.size()) * scores_.col(anchor);
    return sum;
  }

  std::size_t neighbours_;
  Point centre_ = Point::Zero();
  Eigen::Matrix<float, sketch_size, Eigen::Dynamic> points_;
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
      const auto together = best_of(use, anchors.smoothed(use, own) + priors, word);
      decisions[index] = alone[by_itself.sense] - alone[together.sense] > clear_lead ? by_itself : together;
      if (best_similarity(use) < least_fit) decisions[index] = {no_sense, best_similarity(use)};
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
    if (word.is_robust) by_pos[use.pos].push_back(index);
    if (!word.is_robust) decisions[index] = best_of(use, scores_of(use, word), word);
  }
  for (const auto& [pos, members] : by_pos) decide_together(word, members, threads, decisions);
  return decisions;
}

}  // namespace sensedrift::senses
