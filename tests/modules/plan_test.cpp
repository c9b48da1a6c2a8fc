#include <numeric>
#include <random>

#include "sensedrift/base/packing.hpp"
#include "sensedrift/plan/leases.hpp"
#include "sensedrift/plan/targets.hpp"
#include "sensedrift/ranks/placement.hpp"
#include "support/support.hpp"

namespace sensedrift::testing {
namespace {

/// A hundred years of about 10,000 words each.
plan::Census census_of(const std::function<std::vector<FormCount>(int year)>& forms) {
  static const pieces::Tokenizer tokenizer{real_model() / "tokenizer.json"};
  plan::Census census{english(), tokenizer, {}, false};
  for (int year = 1800; year < 1900; ++year) {
    auto all = forms(year);
    all.push_back({"the", 10'000});
    census.add(year, all);
  }
  return census;
}

bool any(const std::string& /*lemma*/) { return true; }

TEST(Targets, IncludeWordsThatAreFrequentOnlyEarlyOrLate) {
  const auto census = census_of([](int year) {
    return std::vector<FormCount>{{"river", 10},
                                  {"steamers", year < 1820 ? 20U : 0U},
                                  {"computer", year >= 1880 ? 20U : 0U},
                                  {"zebra", year == 1850 ? 3U : 0U}};
  });
  EXPECT_THAT(plan::frequent_lemmas(census, any, 2, {}), ElementsAre("computer", "steamer"));
  EXPECT_THAT(plan::frequent_lemmas(census, any, 100, {}), ElementsAre("computer", "river", "steamer"));
  EXPECT_THAT(plan::frequent_lemmas(census, any, 100, 3), Contains("zebra"));
}

TEST(Targets, AreNotFrequentThroughAnotherLemmasForm) {
  const auto census = census_of([](int /*year*/) { return std::vector<FormCount>{{"saw", 5}}; });
  EXPECT_THAT(plan::frequent_lemmas(census, any, 100, {}), ElementsAre("see"));
  std::set<std::string> rivals;
  for (const auto& reading : census.readings_around({"saw"})) rivals.insert(reading.lemma);
  EXPECT_THAT(rivals, ElementsAre("saw", "see"));
}

TEST(Targets, OfThePaperLastMoreThanFiftyYears) {
  const auto census = census_of([](int year) {
    return std::vector<FormCount>{
        {"river", year <= 1850 ? 10U : 0U}, {"zebra", year < 1850 ? 10U : 9U}, {"lake", year == 1850 ? 0U : 99U}};
  });
  EXPECT_THAT(plan::lasting_lemmas(census, any), ElementsAre("river"));
}

TEST(Sampling, KeepsWhatIsWantedAndFavoursThinYears) {
  std::mt19937 random{3};
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<float> uses(1 + random() % 40);
    for (auto& count : uses) count = static_cast<float>(random() % (std::size_t{1} << random() % 12));
    const auto rates = plan::sample_rates(uses, 2000);
    const double kept = std::inner_product(uses.begin(), uses.end(), rates.begin(), 0.0);
    EXPECT_NEAR(kept, std::min(2000.0, std::reduce(uses.begin(), uses.end(), 0.0)), 0.01);
    for (std::size_t year = 0; year < uses.size(); ++year) {
      EXPECT_TRUE(rates[year] == 1 || uses[year] * rates[year] + 0.01 >= kept / static_cast<double>(uses.size()));
    }
  }
}

TEST(Leases, HandOutExactlyWhatIsMissing) {
  std::mt19937 random{5};
  for (int trial = 0; trial < 100; ++trial) {
    Plan plan;
    plan.targets.resize(3);
    plan.uses.resize(3);
    std::vector<std::vector<bool>> covered;
    for (auto shards = random() % 30; shards > 0; --shards) {
      plan.shards.push_back({0, 1850, static_cast<std::uint32_t>(random() % 100)});
      covered.push_back({random() % 2 == 0, random() % 4 != 0, random() % 4 != 0});
    }
    const auto work = unpack<plan::Leases>(pack(plan::leases_left(plan, covered, 120, 1 + trial % 3)));
    for (const auto& lease : work.leases) {
      EXPECT_LT(plan::words_in(plan, lease), 220);
      for (const auto shard : lease.shards) {
        for (const auto target : work.target_sets.at(lease.target_set)) covered[shard][target].flip();
      }
    }
    EXPECT_THAT(covered, ::testing::Each(ElementsAre(true, true, true)));
  }
}

TEST(Placement, DividesSharedCoresAndRespectsBoundOnes) {
  const std::vector<ranks::Seat> seats{{"a", {0, 1, 2, 3, 4}}, {"b", {0, 1}}, {"a", {0, 1, 2, 3, 4}}, {"b", {2, 3}},
                                       {"c", {4, 6}},          {"c", {4, 6}}, {"c", {4, 6}}};
  const std::vector<std::vector<int>> cores{{0, 1}, {0, 1}, {2, 3, 4}, {2, 3}, {4}, {6}, {4}};
  const std::vector local_ranks{0, 0, 1, 1, 0, 1, 2};
  for (std::size_t rank = 0; rank < seats.size(); ++rank) {
    EXPECT_EQ(ranks::place(seats, rank).cores, cores[rank]);
    EXPECT_EQ(ranks::place(seats, rank).local_rank, local_ranks[rank]);
  }
}

}  // namespace
}  // namespace sensedrift::testing
