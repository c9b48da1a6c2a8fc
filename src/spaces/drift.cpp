#include "sensedrift/spaces/drift.hpp"

#include <algorithm>
#include <cmath>

#include <Eigen/Cholesky>
#include <boost/math/distributions/students_t.hpp>

#include "sensedrift/maths/significance.hpp"
#include "sensedrift/maths/statistics.hpp"

namespace sensedrift::spaces {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXd;

constexpr std::size_t fewest_to_score = 20;

double median(const ArrayXd& values) { return maths::median({values.begin(), values.end()}); }

ArrayXd standardised(const ArrayXd& values) {
  const ArrayXd centred = values - values.mean();
  return centred / (std::sqrt(centred.square().mean()) + 1e-9);
}

/// The fitted values. All but the first column are held back a little, so that they may repeat each other.
ArrayXd regress(const MatrixXd& features, const ArrayXd& values, const ArrayXd& weights) {
  const MatrixXd weighted = weights.matrix().asDiagonal() * features;
  MatrixXd gram = weighted.transpose() * features;
  gram.diagonal().tail(gram.rows() - 1).array() += 1;
  return features * gram.ldlt().solve(weighted.transpose() * values.matrix());
}

struct Usual {
  ArrayXd centre;
  ArrayXd spread;
};

/// Where the bulk of the values lie, given the features. Those far outside have no say.
Usual usual_of(const MatrixXd& features, const ArrayXd& values) {
  constexpr double reach = 4.685;  // of Tukey's biweight
  constexpr double spread_by_mean = 1.2533, least_spread = 0.02;
  Usual usual{ArrayXd::Constant(values.size(), median(values)), {}};
  ArrayXd weights;
  for (int round = 0; round < 6; ++round) {
    const ArrayXd off = (values - usual.centre).abs();
    const double overall = std::max(maths::spread_by_median_deviation * median(off), least_spread);
    usual.spread = ArrayXd::Constant(values.size(), overall);
    if (round > 1) {
      usual.spread = (spread_by_mean * regress(features, off, (weights > 0).cast<double>()))
                         .max(std::max(overall / 2, least_spread));
    }
    weights = (1 - (off / (reach * usual.spread)).square()).max(0).square();
    usual.centre = regress(features, values, weights);
  }
  return usual;
}

/// Of each word's uses on both sides, and of its own noise there. Few words get few features.
MatrixXd features_of(const ArrayXd& rarity, const ArrayXd& noise) {
  const ArrayXd uses = standardised(-rarity.log()), own = standardised((noise + 1e-3).log());
  const std::array<ArrayXd, 6> columns{ArrayXd::Ones(uses.size()), uses, own, own * uses, uses.square(), uses.cube()};
  MatrixXd features{uses.size(), std::clamp<Index>(uses.size() / 30, 2, std::ssize(columns))};
  for (Index column = 0; column < features.cols(); ++column) {
    features.col(column) = columns.at(static_cast<std::size_t>(column));
  }
  return features;
}

void decide(std::vector<Drift>& drifts, double false_discovery_rate) {
  // Scores have heavier tails than the normal distribution where nothing changes.
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const boost::math::students_t_distribution<double, InDoubles> chance{15};
  std::vector<double> p_values;
  p_values.reserve(drifts.size());
  for (const auto& drift : drifts) p_values.push_back(cdf(complement(chance, drift.score)));
  const maths::Discoveries discoveries{p_values, false_discovery_rate};
  for (std::size_t row = 0; row < drifts.size(); ++row) {
    drifts[row].q = discoveries.q(p_values[row]);
    drifts[row].verdict = discoveries.accepts(p_values[row]) ? Verdict::changed : Verdict::stable;
  }
}

}  // namespace

Side side_of(const Space& space, std::uint32_t row, Vectors mapped, bool is_too_small) {
  Side side{{row, row}, is_too_small, !space.counts.empty(), space.words, {space.counts.begin(), space.counts.end()},
            space.noise};
  while (side.uses.size() < side.words.size()) side.uses.push_back(1 / static_cast<double>(side.uses.size() + 1));
  if (side.noise.empty()) {
    const Eigen::ArrayXf squares = mapped.rowwise().squaredNorm();
    const Eigen::ArrayXf guess = (squares.mean() / (squares + 1e-20F)).min(1e3F);
    side.noise.assign(guess.begin(), guess.end());
  }
  side.vectors = unit(std::move(mapped));
  return side;
}

void extend(Side& side, const Side& later) {
  if (side.words.empty()) return void(side = later);
  side.range[1] = later.range[1];
  side.is_too_small = side.is_too_small && later.is_too_small;
  std::vector<Index> rows;
  rows.reserve(later.words.size());
  auto size = side.vectors.rows();
  const auto known = rows_by_word(side.words);
  for (const auto& word : later.words) rows.push_back(known.contains(word) ? known.at(word) : size++);
  side.vectors.conservativeResizeLike(Vectors::Zero(size, side.vectors.cols()));
  side.words.resize(static_cast<std::size_t>(size));
  side.uses.resize(side.words.size());
  side.noise.resize(side.words.size());
  for (std::size_t from = 0; from < rows.size(); ++from) {
    const auto to = static_cast<std::size_t>(rows[from]);
    side.words[to] = later.words[from];
    side.uses[to] += later.uses[from];
    const auto part = static_cast<float>(later.uses[from] / side.uses[to]);
    side.vectors.row(rows[from]) += part * (later.vectors.row(static_cast<Index>(from)) - side.vectors.row(rows[from]));
    side.noise[to] = (1 - part) * (1 - part) * side.noise[to] + part * part * later.noise[from];
  }
}

std::vector<Drift> compare(const Side& from, const Side& to, double false_discovery_rate) {
  const auto later = rows_by_word(to.words);
  std::vector<Drift> drifts;
  std::vector<double> rarity, noise, roots;
  for (std::size_t row = 0; row < from.words.size(); ++row) {
    const auto found = later.find(from.words[row]);
    if (found == later.end()) continue;
    const auto other = static_cast<std::size_t>(found->second);
    auto& drift = drifts.emplace_back(from.words[row], from.range, to.range);
    drift.distance = distances(from.vectors.row(static_cast<Index>(row)), to.vectors.row(found->second))[0];
    if (from.has_counts) {
      drift.uses = {static_cast<std::uint64_t>(from.uses[row]), static_cast<std::uint64_t>(to.uses[other])};
    }
    rarity.push_back(1 / from.uses[row] + 1 / to.uses[other]);
    noise.push_back(from.noise[row] + to.noise[other]);
    roots.push_back(std::sqrt(drift.distance));
  }
  if (drifts.size() < fewest_to_score) return drifts;
  const auto array_of = [](const std::vector<double>& all) { return ArrayXd::Map(all.data(), std::ssize(all)); };
  const ArrayXd values = array_of(roots);
  const auto usual = usual_of(features_of(array_of(rarity), array_of(noise)), values);
  for (Index row = 0; auto& drift : drifts) {
    drift.expected = static_cast<float>(std::pow(std::max(usual.centre[row], 0.0), 2));
    drift.score = static_cast<float>((values[row] - usual.centre[row]) / usual.spread[row]);
    ++row;
  }
  if (!from.is_too_small && !to.is_too_small) decide(drifts, false_discovery_rate);
  return drifts;
}

}  // namespace sensedrift::spaces
