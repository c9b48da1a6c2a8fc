// Clusters of vectors and of neighbours, against planted senses.
#include <random>

#include <fmt/format.h>

#include "sensedrift/induction/clusters.hpp"
#include "sensedrift/induction/matching.hpp"
#include "sensedrift/induction/word.hpp"
#include "sensedrift/spaces/thesaurus.hpp"
#include "support/support.hpp"

namespace sensedrift::testing {
namespace {

using induction::SampledUse;
using ::testing::Each;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

/// A word's uses. Each has a part that all share, a part for its sense, and noise.
class Planted {
 public:
  explicit Planted(unsigned seed) : random_{seed} {}

  /// The uses of a sense are in documents of their own, and stand beside its number.
  std::span<SampledUse> add(int sense, std::size_t count, float lean = 0) {
    std::normal_distribution<float> noise{0, 0.042F};
    for (std::size_t turn = 0; turn < count; ++turn) {
      Eigen::VectorXf vector = Eigen::VectorXf::NullaryExpr(width, [&] { return noise(random_); });
      vector[0] += 0.4F;
      vector[1] += lean;
      vector[2 + sense] += 0.5F;
      auto& own = uses.emplace_back();
      own.use = {.document = static_cast<std::uint32_t>(uses.size()),
                 .word = static_cast<std::uint32_t>(sense),
                 .pos = Pos::noun,
                 .lot = static_cast<std::uint32_t>(random_())};
      own.circumstances.source = uses.size();
      own.day = static_cast<Day>(uses.size());
      own.sentence_words = 10;
      own.context = {{"everywhere", 0.05F}, {fmt::format("near{}", sense), 0.001F}};
      for (const float value : vector) own.vector.push_back(static_cast<std::int8_t>(std::lround(value * 127)));
    }
    return std::span{uses}.last(count);
  }

  [[nodiscard]] std::vector<double> sizes() const {
    std::vector<double> all;
    for (const auto& cluster : induction::induce_senses(uses)) all.push_back(cluster.uses);
    return all;
  }

  std::vector<SampledUse> uses;

 private:
  static constexpr Eigen::Index width = 256;
  std::mt19937 random_;
};

TEST(InducedSenses, AreAsManyAsWerePlantedWhateverTheOrderOfTheUses) {
  for (unsigned seed = 0; seed < 16; ++seed) {
    Planted word{seed};
    std::vector<double> expected;
    for (unsigned sense = 0; sense <= seed % 4; ++sense) {
      expected.push_back(static_cast<double>(word.add(static_cast<int>(sense), (160 + 8 * seed) >> sense).size()));
    }
    EXPECT_EQ(word.sizes(), expected) << seed;

    const auto clusters = induction::induce_senses(word.uses);
    std::ranges::shuffle(word.uses, std::mt19937{seed});
    EXPECT_EQ(induction::induce_senses(word.uses).back().centroid, clusters.back().centroid);
  }
}

TEST(InducedSenses, ThatHangOnOneNeighbourAreExpressions) {
  Planted word{3};
  for (auto& use : word.add(0, 100).first(60)) use.pairs = {"old post"};
  for (auto& use : word.add(1, 50).first(45)) use.pairs = {"post office"};
  const auto clusters = induction::induce_senses(word.uses);
  ASSERT_THAT(clusters, SizeIs(2));
  EXPECT_EQ(clusters[0].expression, "");
  EXPECT_EQ(clusters[1].expression, "post office");

  word.uses.erase(word.uses.begin(), word.uses.begin() + 100);
  EXPECT_EQ(induction::induce_senses(word.uses).at(0).expression, "");
}

TEST(InducedSenses, AreDescribedByTheirOwnContextsAndUses) {
  Planted word{1};
  word.add(0, 80);
  word.add(1, 40);
  for (std::uint32_t sense = 0; const auto& cluster : induction::induce_senses(word.uses)) {
    EXPECT_THAT(cluster.contexts, ElementsAre(fmt::format("near{}", sense)));
    EXPECT_THAT(cluster.typical, AllOf(SizeIs(3), Each(::testing::Field(&Use::word, sense))));
    ++sense;
  }
}

TEST(InducedSenses, DoNotFollowInflection) {
  Planted word{2};
  word.add(0, 100, 0.37F);
  const auto plurals = word.add(0, 100, -0.37F);
  EXPECT_THAT(word.sizes(), SizeIs(2));
  for (auto& use : plurals) use.circumstances.form = 1;
  EXPECT_THAT(word.sizes(), SizeIs(1));
}

TEST(InducedSenses, DoNotFollowOneAuthor) {
  Planted word{3};
  word.add(0, 100);
  const auto habit = word.add(1, 40);
  EXPECT_THAT(word.sizes(), SizeIs(2));
  for (auto& use : habit) use.circumstances.source = 0;
  EXPECT_THAT(word.sizes(), ElementsAre(140));
}

TEST(Proposals, AreTheClustersThatNoSenseExplains) {
  Planted word{4};
  const auto tagged = [&](int sense, std::size_t count, std::uint16_t as, float fit) {
    for (auto& own : word.add(sense, count)) {
      own.use.candidates.front() = as;
      own.use.similarities.front() = static_cast<std::int16_t>(fit / similarity_unit);
    }
  };
  tagged(0, 100, 0, 0.8F);
  tagged(1, 60, 0, 0.7F);  // inside a sense that fits another cluster better
  tagged(2, 40, 1, 0.7F);
  tagged(3, 20, 2, 0.3F);

  std::vector<std::size_t> proposed;
  for (const auto& cluster : induction::propose_senses(word.uses, std::vector<std::uint32_t>{0, 1, 2})) {
    proposed.push_back(cluster.proposed.size());
    if (cluster.proposed.size() == 60) {
      EXPECT_THAT(cluster.earliest.document, AllOf(::testing::Gt(100), ::testing::Lt(106)));
    }
  }
  EXPECT_THAT(proposed, ElementsAre(0, 60, 0, 20));
}

TEST(Thesaurus, HasAClusterOfNeighboursForEachSetOfContextsThatAWordShares) {
  // Word 0 has the features of 1 to 8 and those of 9 to 14. Words 15 to 20 have others.
  std::vector<std::vector<spaces::Feature>> features{{0, 1, 2, 3, 4, 5}};
  features.insert(features.end(), 8, {0, 1, 2});
  features.insert(features.end(), 6, {3, 4, 5});
  features.insert(features.end(), 6, {6, 7, 8});
  const auto thesaurus = spaces::make_thesaurus(features);

  EXPECT_FLOAT_EQ(thesaurus[0].front().similarity, 3 / std::sqrt(18.F));
  EXPECT_THAT(spaces::neighbour_clusters(thesaurus, 0),
              ElementsAre(ElementsAre(1, 2, 3, 4, 5, 6, 7, 8), ElementsAre(9, 10, 11, 12, 13, 14)));
  EXPECT_THAT(spaces::neighbour_clusters(thesaurus, 15), ElementsAre(ElementsAre(16, 17, 18, 19, 20)));
}

TEST(Thesaurus, MatchesClustersAcrossEpochsAndDropsWhatOnlyOneHas) {
  const auto cluster = [](std::uint32_t epoch, std::string_view letters) {
    induction::NeighbourCluster own{epoch};
    for (const char letter : letters) own.words.emplace_back(1, letter);
    return own;
  };
  EXPECT_THAT(induction::match_clusters({cluster(0, "abcde"), cluster(1, "bcdef"), cluster(1, "klmno"),
                                         cluster(2, "abcdf"), cluster(2, "vwxyz"), cluster(3, "vwxyz")},
                                        4),
              ElementsAre(UnorderedElementsAre("a", "b", "c", "d", "e", "f"), ElementsAre("v", "w", "x", "y", "z")));
}

}  // namespace
}  // namespace sensedrift::testing
