#include <numeric>
#include <random>

#include "sensedrift/maths/nearest.hpp"
#include "sensedrift/maths/significance.hpp"
#include "sensedrift/maths/statistics.hpp"
#include "support/support.hpp"

namespace sensedrift::testing {
namespace {

TEST(Nearest, FindsWhatSortingAllCosinesFinds) {
  std::mt19937 random{1};
  const auto any_point = [&] {
    std::array<float, maths::Nearest::width> point{};
    std::ranges::generate(point, [&] { return std::normal_distribution<float>{}(random); });
    maths::normalise(point);
    return point;
  };
  for (const std::size_t count : {1U, 7U, 16U, 33U, 200U, 512U}) {
    std::vector<std::array<float, maths::Nearest::width>> points(count);
    std::ranges::generate(points, any_point);
    points.back() = points.front();
    maths::Nearest nearest;
    for (const auto& point : points) nearest.add(point);
    for (int trial = 0; trial < 50; ++trial) {
      const auto query = trial == 0 ? points.front() : any_point();
      std::vector<float> cosines(count);
      std::ranges::transform(points, cosines.begin(), [&](const auto& point) { return maths::dot(point, query); });
      std::ranges::sort(cosines, std::greater{});
      std::vector<std::uint16_t> found(std::min<std::size_t>(count, 10));
      nearest.find(query, found);
      EXPECT_EQ(std::set(found.begin(), found.end()).size(), found.size());
      for (std::size_t rank = 0; rank < found.size(); ++rank) {
        EXPECT_NEAR(maths::dot(points.at(found[rank]), query), cosines[rank], 1e-3);
      }
    }
  }
}

TEST(Significance, QValuesAndIntervalsAreThoseOfSciPy) {
  const std::vector p_values{0.04, 0.001, 0.03, 0.5, 0.012};
  const maths::Discoveries discoveries{p_values, 0.04};
  std::vector<double> q_values(p_values.size());
  std::ranges::transform(p_values, q_values.begin(), [&](double p) { return discoveries.q(p); });
  EXPECT_THAT(q_values, ::testing::Pointwise(::testing::DoubleNear(1e-12), {0.05, 0.005, 0.05, 0.5, 0.03}));
  EXPECT_TRUE(discoveries.accepts(0.012));
  EXPECT_FALSE(discoveries.accepts(0.03));
  EXPECT_NEAR(discoveries.next_level(), 0.024, 1e-12);
  EXPECT_NEAR(maths::wilson_interval(0.3, 50).low, 0.19104, 1e-5);
  EXPECT_NEAR(maths::wilson_interval(0.3, 50).high, 0.43750, 1e-5);
  EXPECT_THAT(maths::ranks_of(std::vector{5.0, 1.0, 5.0, 3.0}), ElementsAre(2.5, 0, 2.5, 1));
}

TEST(Significance, ASearchCountsForAsManyTriesAsSimulationShows) {
  constexpr std::size_t length = 20;
  constexpr double z = 3;
  constexpr int trials = 40'000;
  std::mt19937 random{1};
  std::normal_distribution<double> normal;
  std::array<double, 3> hits{};
  for (int trial = 0; trial < trials; ++trial) {
    std::array<double, length + 1> sums{};
    for (std::size_t at = 0; at < length; ++at) sums.at(at + 1) = sums.at(at) + normal(random);
    std::array<double, 3> highest{};
    for (std::size_t end = 1; end < length; ++end) {
      const auto size = static_cast<double>(end);
      highest[0] = std::max(highest[0], sums.at(end) / std::sqrt(size));
      for (std::size_t begin = 1; begin < end; ++begin) {
        highest[1] = std::max(highest[1], (sums.at(end) - sums.at(begin)) / std::sqrt(end - begin));
      }
      highest[2] =
          std::max(highest[2], (sums.at(end) - sums.back() * size / length) / std::sqrt(size - size * size / length));
    }
    for (std::size_t kind = 0; kind < hits.size(); ++kind) hits.at(kind) += highest.at(kind) > z ? 1 : 0;
  }
  const std::array tries{maths::tries::from_one_end(z, length), maths::tries::inside(z, length),
                         maths::tries::of_splits(z, length)};
  for (std::size_t kind = 0; kind < hits.size(); ++kind) {
    EXPECT_NEAR(hits.at(kind) / trials / maths::normal_tail(z) / tries.at(kind), 1, 0.25) << kind;
  }
}

}  // namespace
}  // namespace sensedrift::testing
