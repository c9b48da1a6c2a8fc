#include <random>

#include <Eigen/QR>
#include <fmt/format.h>

#include "sensedrift/maths/kmeans.hpp"
#include "sensedrift/maths/statistics.hpp"
#include "sensedrift/spaces/anchors.hpp"
#include "sensedrift/spaces/drift.hpp"
#include "support/support.hpp"

namespace sensedrift::testing {
namespace {

using namespace spaces;

constexpr Index width = 24;

class Aligning : public ::testing::Test {
 protected:
  Vectors normal(Index rows, Index columns = width) {
    return Vectors::NullaryExpr(rows, columns, [&] { return std::normal_distribution<float>{}(random); });
  }
  Map turn() { return {Vectors{normal(width).householderQr().householderQ()} * 3, normal(1)}; }
  Map stretch() {
    auto map = turn();
    map.matrix = Eigen::VectorXf::LinSpaced(width, 0.3F, 2).asDiagonal() * map.matrix;
    return map;
  }

  static Space space_of(const Vectors& vectors) {
    Space space{.width = width, .vectors = values_of(vectors)};
    for (Index row = 0; row < vectors.rows(); ++row) space.words.push_back(fmt::format("w{}", row));
    return space;
  }

  /// Rarer words scatter more.
  Side noisy_side(const Vectors& truth, std::uint32_t epoch) {
    const Eigen::VectorXf scatter = Eigen::VectorXf::LinSpaced(truth.rows(), 0.1F, 0.6F);
    const auto draw = [&]() -> Vectors { return truth + scatter.asDiagonal() * normal(truth.rows()); };
    auto space = space_of(draw());
    const auto noise = distances(draw(), draw());
    space.noise.assign(noise.begin(), noise.end());
    for (const float own : scatter) space.counts.push_back(static_cast<std::uint64_t>(10 / (own * own)));
    return side_of(space, epoch, rows_of(space), false);
  }

  std::mt19937 random{1};
};

TEST_F(Aligning, RecoversAKnownMapFromNoise) {
  const auto source = normal(2000);
  for (const bool is_affine : {false, true}) {
    const auto known = is_affine ? stretch() : turn();
    const MapFitter fitter{source, known(source) + 0.2F * normal(2000)};
    const auto error = [&](const Map& map) { return (map.matrix - known.matrix).norm() / known.matrix.norm(); };
    EXPECT_LT(error(fitter.affine()), 0.01);
    EXPECT_LT((fitter.affine().bias - known.bias).cwiseAbs().maxCoeff(), 0.02);
    EXPECT_EQ(error(fitter.orthogonal()) < 0.01, !is_affine);
    const Vectors square = fitter.orthogonal().matrix * fitter.orthogonal().matrix.transpose();
    EXPECT_TRUE((square / square(0, 0)).isIdentity(1e-4F));
  }
}

TEST_F(Aligning, TheAffineMapDoesAsWellAsTheOrthogonalOneWithFewAnchors) {
  const auto source = normal(600);
  const Vectors target = stretch()(source) + normal(600);
  for (const Index anchors : {3, 10, 23, 24, 25, 26, 40}) {
    const MapFitter fitter{source.topRows(anchors), target.topRows(anchors)};
    const auto error = [&](const Map& map) { return distances(map(source), target).tail(500).mean(); };
    EXPECT_LT(error(fitter.affine()), 1.1 * error(fitter.orthogonal())) << anchors;
  }
  EXPECT_TRUE(MapFitter(Vectors::Ones(5, width), target.topRows(5)).affine().matrix.allFinite());
}

TEST_F(Aligning, AnchorsAreTheWordsThatHeldStillOrThoseListed) {
  const auto source = normal(1000);
  Vectors moved = source;
  moved.topRows(150) = normal(150);
  const auto base = space_of(stretch()(moved) + 0.1F * normal(1000));
  const auto fit = fit_to_base(space_of(source), base, {});
  for (const auto& word : fit.anchors) EXPECT_GE(std::stoi(word.substr(1)), 150);
  EXPECT_GT(fit.anchors.size(), 700);
  EXPECT_LT(fit.errors[1], 0.001);
  EXPECT_GT(fit.errors[0], 0.02);
  EXPECT_THAT(fit_to_base(space_of(source), base, {"w1", "w500", "w999", "absent"}).anchors,
              ElementsAre("w1", "w500", "w999"));
}

TEST_F(Aligning, ScoresDoNotFollowFrequencyAndFindWhatMoved) {
  const auto truth = normal(3000);
  const auto before = noisy_side(truth, 0);
  std::vector<double> uses, scores, plain;
  for (const auto& drift : compare(before, noisy_side(truth, 1), 0.05)) {
    EXPECT_EQ(drift.verdict, Verdict::stable) << drift.word;
    uses.push_back(std::log(drift.uses[0]));
    scores.push_back(drift.score);
    plain.push_back(drift.distance);
  }
  EXPECT_LT(maths::pearson(uses, plain), -0.7);
  EXPECT_NEAR(maths::pearson(uses, scores), 0, 0.05);

  // These move less than a rare word does by chance.
  Vectors moved = truth;
  moved(Eigen::seqN(0, 30, 15), Eigen::placeholders::all) += 0.6F * normal(30);
  auto after = noisy_side(moved, 1);
  const auto drifts = compare(before, after, 0.05);
  for (std::size_t row = 0; row < 450; row += 15) EXPECT_EQ(drifts[row].verdict, Verdict::changed) << row;
  EXPECT_LE(std::ranges::count(drifts, Verdict::changed, &Drift::verdict), 34);
  after.is_too_small = true;
  EXPECT_EQ(std::ranges::count(compare(before, after, 0.05), Verdict::undecidable, &Drift::verdict), 3000);
}

TEST_F(Aligning, EpochsTogetherWeighByTheirUses) {
  const Space first{.width = 2, .words = {"a", "b"}, .counts = {30, 5}, .noise = {0.2F, 0.4F}, .vectors = {2, 0, 1, 0}};
  const Space second{
      .width = 2, .words = {"c", "a"}, .counts = {20, 10}, .noise = {0.1F, 0.6F}, .vectors = {0, 1, 0, 5}};
  Side both;
  extend(both, side_of(first, 0, rows_of(first), true));
  extend(both, side_of(second, 1, rows_of(second), false));
  EXPECT_THAT(both.words, ElementsAre("a", "b", "c"));
  EXPECT_THAT(values_of(both.vectors), ElementsAre(0.75F, 0.25F, 1, 0, 0, 1));
  EXPECT_THAT(both.uses, ElementsAre(40, 5, 20));
  EXPECT_FLOAT_EQ(both.noise[0], 0.15F);
  EXPECT_EQ(both.range, (EpochRange{0, 1}));
}

TEST_F(Aligning, KmeansFindsPlantedClusters) {
  const auto points = unit(normal(5).replicate(40, 1) + 0.05F * normal(200));
  const auto found = maths::kmeans(points, 5, 1).cluster_of;
  EXPECT_EQ(std::set(found.begin(), found.end()).size(), 5);
  for (std::size_t point = 5; point < found.size(); ++point) EXPECT_EQ(found[point], found[point % 5]);
}

}  // namespace
}  // namespace sensedrift::testing
