// The robust method, against planted truths.
#include <cmath>
#include <numeric>
#include <random>

#include "modules/counts_fixture.hpp"
#include "sensedrift/records/summary.hpp"

namespace sensedrift::testing {
namespace {

using Series = std::vector<double>;

class Planted : public ::testing::Test {
 protected:
  /// Of two senses, where the second has this share on average and `scatter` times the binomial variance.
  Series draw(double share, int uses, double scatter = 1) {
    if (scatter > 1) {
      const double concentration = (uses - scatter) / (scatter - 1);
      const double own = std::gamma_distribution<double>{share * concentration}(random);
      share = own / (own + std::gamma_distribution<double>{(1 - share) * concentration}(random));
    }
    const int second = std::binomial_distribution<int>{uses, share}(random);
    return {static_cast<double>(uses - second), static_cast<double>(second)};
  }

  [[nodiscard]] std::vector<Series> word(const Series& shares, int uses, double scatter = 1) {
    std::vector<Series> senses(2);
    for (const double share : shares) {
      const auto counts = draw(share, uses, scatter);
      senses[0].push_back(counts[0]);
      senses[1].push_back(counts[1]);
    }
    return senses;
  }

  Results words(int count, const Series& shares, int uses, double scatter = 1) {
    Counted counted;
    for (int number = 0; number < count; ++number) counted.add_word(word(shares, uses, scatter));
    return counted.results();
  }

  static Series step(double before, double after, std::size_t date, std::size_t epochs) {
    Series shares(epochs, after);
    std::fill_n(shares.begin(), date, before);
    return shares;
  }

  /// One word. `shares_of` gives the second sense's share in fiction and in news, and the documents of news among 40.
  Results with_genres(const auto& shares_of, const Options& options = {}) {
    Counted counted{options};
    for (int decade = 0; decade < 10; ++decade) {
      const auto [in_fiction, in_news, news] = shares_of(decade);
      for (int number = 0; number < 40; ++number) {
        counted.add(0, counted.add_document(decade, number < news ? 2 : 1),
                    draw(number < news ? in_news : in_fiction, 10));
      }
    }
    return counted.results();
  }

  std::mt19937 random{1};
};

TEST_F(Planted, TrendsAreSharesWithinTheirIntervals) {
  Counted counted;
  for (int number = 0; number < 200; ++number) {
    std::vector<Series> senses(1 + random() % 5, Series(12));
    const auto most = std::pow(10.0, random() % 9);
    for (auto& sense : senses) {
      std::ranges::generate(sense, [&] {
        return random() % 3 == 0 ? 0 : std::floor(std::pow(2 * most, std::generate_canonical<double, 32>(random)));
      });
    }
    counted.add_word(senses);
  }
  const auto results = counted.results();
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> sums;
  for (const auto& row : results.shares) {
    ASSERT_TRUE(row.low >= 0 && row.low <= row.fitted && row.fitted <= row.high && row.high <= 1) << row.fitted;
    sums[{results.senses[row.sense].word, row.epoch}] += row.fitted;
  }
  for (const auto& row : results.forecasts) {
    ASSERT_TRUE(row.low >= 0 && row.low <= row.share && row.share <= row.high && row.high <= 1) << row.share;
    sums[{results.senses[row.sense].word, no_epoch}] += row.share;
  }
  EXPECT_GT(sums.size(), 2000);
  for (const auto& sum : sums) EXPECT_NEAR(sum.second, 1, 1e-9);
}

TEST_F(Planted, ATrendFollowsAStepButNotAThinEpoch) {
  auto senses = word(step(0.1, 0.9, 8, 12), 400);
  senses[0][3] = 0;
  senses[1][3] = 2;
  const auto results = results_of(senses);
  for (const auto& row : std::span{results.shares}.last(12)) EXPECT_NEAR(row.fitted, row.epoch < 8 ? 0.1 : 0.9, 0.05);
  ASSERT_EQ(results.changes.size(), 1);
  EXPECT_THAT(results.changes[0].interval, ElementsAre(8, 8));
  EXPECT_NEAR(results.changes[0].size, 0.8, 0.03);
  EXPECT_NEAR(results.forecasts.at(1).share, 0.9, 0.03);
}

TEST_F(Planted, SensesThatTheTaggerOnlyGuessesShiftButChangeNoLead) {
  for (const float confidence : {0.4F, 0.6F}) {
    Counted counted;
    counted.add_word(word(step(0.1, 0.9, 6, 12), 400));
    for (auto& count : counted.tallies[0].counts) {
      count.confidence = static_cast<float>(count.seen) * (count.sense == 0 ? 0.4F : confidence);
    }
    const auto results = counted.results();
    EXPECT_EQ(results.changes.size(), confidence > 0.5 ? 1 : 0);
    EXPECT_EQ(results.shifts.size(), confidence > 0.5 ? 0 : 2);
  }
}

TEST_F(Planted, StepsAreFoundAndDatedAndIntervalsHoldTheTruth) {
  const auto truth = step(0.3, 0.7, 4, 10);
  const auto results = words(300, truth, 50);
  EXPECT_GT(std::ranges::count_if(results.changes, [](const Change& row) { return row.epoch >= 3 && row.epoch <= 5; }),
            285);
  EXPECT_GT(std::ranges::count_if(results.changes, [](const Change& row) { return is_within(4, row.interval); }), 280);
  const auto held = std::ranges::count_if(results.shares, [&](const Share& row) {
    return row.sense % 5 == 1 && row.low <= truth[row.epoch] && truth[row.epoch] <= row.high;
  });
  EXPECT_THAT(held, AllOf(::testing::Gt(0.92 * 3000), ::testing::Lt(0.998 * 3000)));
  const auto next = std::ranges::count_if(results.forecasts, [&](const Forecast& row) {
    const double seen = draw(0.7, 50)[1] / 50;
    return row.sense % 5 == 1 && row.low <= seen && seen <= row.high;
  });
  EXPECT_GT(next, 0.92 * 300);
  const auto largest = std::ranges::max(results.changes, {}, &Change::size);
  EXPECT_EQ(largest.rank, 1);
}

TEST_F(Planted, TiesThatScatterGiveNoFindingsThoughThePapersRuleFindsMany) {
  Counted robust;
  Counted paper{{{"method", "paper"}}};
  for (int number = 0; number < 600; ++number) {
    const auto senses = word(Series(20, 0.5), number % 2 == 0 ? 30 : 3000,
                             std::array{1.0, 3.5, 13.0}.at(static_cast<std::size_t>(number % 3)));
    robust.add_word(senses);
    paper.add_word(senses);
  }
  EXPECT_LE(robust.results().changes.size() + robust.results().shifts.size(), 2);
  EXPECT_GT(paper.results().changes.size(), 600);
}

/// The hardest null: the new sense really leads, and the old one never did.
TEST_F(Planted, ASenseThatOnlyTiedIsNoOldSense) {
  for (const double later : {0.56, 0.65, 0.9}) {
    int found = 0;
    for (int number = 0; number < 2000; ++number) {
      found += results_of(word(step(0.5, later, 6, 12), 200, 2)).changes.empty() ? 0 : 1;
    }
    EXPECT_LE(found, 120) << later;  // 5%, and two standard errors
  }
}

TEST_F(Planted, ShufflingDatesAmongBurstyDocumentsGivesFindingsNoMoreOftenThanClaimed) {
  std::vector<Series> documents(120);
  std::ranges::generate(documents, [&] {
    const int uses = 2 + static_cast<int>(std::lognormal_distribution<double>{2, 1.5}(random));
    return draw(0.45, uses, 1 + 0.4 * (uses - 1));
  });
  int shifts = 0;
  int changes = 0;
  for (int turn = 0; turn < 400; ++turn) {
    std::ranges::shuffle(documents, random);
    Counted counted;
    for (int number = 0; const auto& counts : documents) counted.add(0, counted.add_document(number++ / 12), counts);
    const auto results = counted.results();
    shifts += results.shifts.empty() ? 0 : 1;
    changes += results.changes.empty() ? 0 : 1;
  }
  EXPECT_THAT(shifts, AllOf(::testing::Gt(0), ::testing::Le(26)));
  EXPECT_LE(changes, 8);
}

TEST_F(Planted, OneLongBookIsNoChangeButManyShortOnesAre) {
  const auto changes = [&](int others_in_its_decade, int books) {
    Counted counted;
    for (int decade = 0; decade < 6; ++decade) {
      for (int number = 0; number < (decade < 5 ? 20 : others_in_its_decade); ++number) {
        counted.add(0, counted.add_document(decade), draw(0.2, 8));
      }
    }
    for (int book = 0; book < books; ++book) counted.add(0, counted.add_document(5), draw(0.98, 3000 / books));
    return counted.results().changes.size();
  };
  EXPECT_EQ(changes(20, 1), 0);
  EXPECT_EQ(changes(1, 1), 0);
  EXPECT_EQ(changes(0, 1), 0);
  EXPECT_EQ(changes(20, 100), 1);
}

TEST_F(Planted, AGenreThatStartsLateIsNoChange) {
  const auto news_takes_over = [](int decade) { return std::tuple{0.1, 0.9, decade < 5 ? 0 : 32}; };
  EXPECT_EQ(with_genres(news_takes_over, {{"control", "none"}}).changes.size(), 1);
  const auto held = with_genres(news_takes_over);
  EXPECT_THAT(held.changes, IsEmpty());
  EXPECT_THAT(held.shifts, IsEmpty());
  EXPECT_NEAR(held.shares.back().fitted, held.shares[10].fitted, 0.05);
  EXPECT_LT(held.words[0].score, 0.1);
  EXPECT_GT(held.shares.back().raw_share, 0.7);
  EXPECT_NEAR(with_genres(news_takes_over, {{"where", "Genre != NEWS"}}).shares.back().fitted, 0.1, 0.05);

  const auto one_after_the_other = with_genres([](int decade) { return std::tuple{0.1, 0.9, decade < 5 ? 0 : 40}; });
  EXPECT_EQ(one_after_the_other.words[0].verdict, Verdict::undecidable);
  EXPECT_THAT(one_after_the_other.shifts, IsEmpty());

  const auto real = with_genres(
      [](int decade) { return std::tuple{decade < 7 ? 0.2 : 0.7, decade < 7 ? 0.3 : 0.8, decade < 3 ? 0 : 20}; });
  ASSERT_EQ(real.changes.size(), 1);
  EXPECT_EQ(real.changes[0].epoch, 7);
}

TEST_F(Planted, EveryWordHasAVerdictAndItsDetectableSizeIsFoundMostTimes) {
  EXPECT_EQ(words(1, Series(10, 0.1), 100).words[0].verdict, Verdict::stable);
  EXPECT_EQ(words(1, Series(10, 0.5), 100).words[0].verdict, Verdict::undecidable);
  EXPECT_EQ(results_of({{2, 1, 2}, {0, 0, 0}}).words[0].verdict, Verdict::undecidable);
  EXPECT_EQ(results_of({{2, 1, 2}, {0, 0, 0}}).words[0].detectable, 1);
  const double size = words(1, Series(10, 0.4), 100).words[0].detectable;
  const auto found = [&](double planted) {
    int count = 0;
    for (int number = 0; number < 100; ++number) {
      count += words(1, step(0.5 - planted / 2, 0.5 + planted / 2, 5, 10), 100).changes.empty() ? 0 : 1;
    }
    return count;
  };
  EXPECT_GT(found(size), 72);
  EXPECT_LT(found(size / 2), 40);
}

TEST_F(Planted, TheEvidenceIsTheUsesThatWereTaggedNotThoseTheyStandFor) {
  const auto changes = [](double seen) {
    Counted counted;
    counted.has_documents = false;
    for (int decade = 0; decade < 6; ++decade) {
      counted.add(0, counted.add_document(decade), {decade < 3 ? 6000.0 : 4000.0, decade < 3 ? 4000.0 : 6000.0}, seen);
    }
    return counted.results().changes.size();
  };
  EXPECT_EQ(changes(1), 1);
  EXPECT_EQ(changes(0.001), 0);
}

TEST_F(Planted, ASenseRisesAndFallsWithoutLeading) {
  const auto results = words(1, {0.02, 0.02, 0.02, 0.02, 0.02, 0.3, 0.3, 0.3, 0.3, 0.05, 0.05, 0.05}, 500);
  EXPECT_THAT(results.changes, IsEmpty());
  EXPECT_EQ(results.words[0].verdict, Verdict::stable);
  ASSERT_EQ(results.shifts.size(), 4);
  EXPECT_EQ(std::pair(results.shifts[2].epoch, results.shifts[2].direction()), std::pair(5U, Direction::rising));
  EXPECT_EQ(std::pair(results.shifts[3].epoch, results.shifts[3].direction()), std::pair(9U, Direction::falling));
}

TEST_F(Planted, SensesCooperateIfTheyMoveTogetherNotIfBothMerelyRise) {
  const std::array east{1.0F, 0.0F};
  const auto results = [&](bool together) {
    Counted counted;
    for (int number = 0; number < 20; ++number) {
      std::vector<Series> senses(3);
      for (std::array<double, 2> levels{1000, 500}; senses[0].size() < 30;) {
        const auto pace = [&] { return std::exp(std::normal_distribution<double>{0.1, 0.1}(random)); };
        const double first = pace();
        levels = {levels[0] * first, levels[1] * (together ? first : pace())};
        senses[0].push_back(together ? 8000 : 1e6);
        senses[1].push_back(std::round(levels[0]));
        senses[2].push_back(std::round(levels[1]));
      }
      counted.add_word(senses);
      counted.tallies.back().vectors.assign(3, east);
    }
    return counted.results();
  };
  EXPECT_LE(results(false).pairs.size(), 1);
  const auto tied = results(true);
  EXPECT_EQ(tied.pairs.size(), 20);
  EXPECT_EQ(Summary{tied}.families.at(static_cast<std::size_t>(Direction::rising)), 20);
  EXPECT_GT(Summary{tied}.cooperative, 10);
}

/// A tagger that sees two senses as normal curves, and knows it.
class Tagged : public Planted {
 protected:
  /// Of the second sense in each decade. It reads `misread` of the first sense's uses as surely the second.
  std::vector<Share> shares_of(const Series& truth, double misread = 0, int checked_in_a_hundred = 0) {
    constexpr double distance = 1.8;
    Counted counted;
    std::vector<TaggedUse> uses;
    for (int decade = 0; const double share : truth) {
      for (int number = 0; number < 3000; ++number) {
        const auto document = number % 10 == 0 ? counted.add_document(decade) : uses.back().document;
        const std::uint16_t right = std::bernoulli_distribution{share}(random) ? 1 : 0;
        double odds = distance * std::normal_distribution<double>{(right - 0.5) * distance}(random);
        if (std::bernoulli_distribution{right == 0 ? misread : 0}(random)) odds = 8;
        const std::uint16_t sense = odds > 0 ? 1 : 0;
        uses.push_back({.document = document,
                        .sense = sense,
                        .right = number % 100 < checked_in_a_hundred ? right : no_sense,
                        .likely = {sense, static_cast<std::uint16_t>(1 - sense), no_sense, no_sense},
                        .gaps = {0, static_cast<std::uint8_t>(std::lround(std::abs(odds) / gap_unit))}});
      }
      ++decade;
    }
    counted.tallies = {trends::tally_uses(uses, counted.results())};
    const auto shares = counted.results().shares;
    return {shares.end() - std::ssize(truth), shares.end()};
  }
};

TEST_F(Tagged, ErrorsAreUndoneAndTheRawSharesKept) {
  const Series truth{0, 0.3, 0.7, 1};
  const auto shares = shares_of(truth);
  for (const auto& row : shares) EXPECT_NEAR(row.share, truth[row.epoch], 0.03);
  EXPECT_NEAR(shares[0].raw_share, 0.18, 0.02);
  EXPECT_EQ(shares[0].raw_share, shares[0].count / 3000);
}

TEST_F(Tagged, ACheckedSampleUndoesErrorsOfWhichTheTaggerIsSure) {
  const Series truth(3, 0.2);
  EXPECT_GT(shares_of(truth, 0.4)[1].fitted, 0.5);
  EXPECT_NEAR(shares_of(truth, 0.4, 3)[1].fitted, 0.2, 0.06);
}

TEST_F(Planted, ChanceDistanceOfFewDocumentsIsTakenOut) {
  const auto distances = [&](double shift) {
    std::array<trends::VectorSums, 2> periods;
    std::normal_distribution<double> normal;
    for (std::uint32_t document = 0; document < 24; ++document) {
      std::vector<double> topic(400);
      std::ranges::generate(topic, [&] { return 10 + 8 * normal(random); });
      for (std::size_t at = 0; at < 200; ++at) topic[at] += document % 2 * shift;
      for (int use = 0; use < 5; ++use) {
        std::vector<std::int8_t> vector(topic.size());
        std::ranges::transform(topic, vector.begin(),
                               [&](double mean) { return static_cast<std::int8_t>(mean + 8 * normal(random)); });
        periods.at(document % 2).add(vector, 1, document / 2);
      }
    }
    return distances_between(periods[0], periods[1]);
  };
  EXPECT_GT(distances(0).prt, 0.05);
  EXPECT_NEAR(distances(0).true_prt, 0, 0.012);
  EXPECT_NEAR(distances(20).true_prt, 1 - 2 / std::sqrt(5), 0.012);
}

}  // namespace
}  // namespace sensedrift::testing
