#include <cmath>
#include <random>

#include "sensedrift/maths/statistics.hpp"
#include "sensedrift/trends/counts_file.hpp"
#include "sensedrift/trends/distances.hpp"
#include "sensedrift/trends/epochs.hpp"
#include "support/support.hpp"

namespace sensedrift::testing {
namespace {

/// Counts by decade from 1900.
trends::SenseCounts sense(const char* key, const std::vector<double>& counts, const char* pos = "noun",
                          std::span<const float> vector = {}) {
  trends::SenseCounts result{key, pos, "", vector, {}};
  for (std::size_t decade = 0; decade < counts.size(); ++decade) {
    result.by_epoch[static_cast<std::uint32_t>(decade)] = counts[decade];
  }
  return result;
}

Results history_of(const std::vector<trends::SenseCounts>& senses, const trends::Periods& periods = {}) {
  Results results{.epochs = trends::make_epochs(settings_with({}), Date::years(1900, 1999))};
  trends::add_word(results, {"word"}, senses, periods);
  return results;
}

TEST(Trends, RecoverAnyQuartic) {
  std::mt19937 random{1};
  std::normal_distribution<double> normal;
  for (int trial = 0; trial < 50; ++trial) {
    const std::array coefficients{normal(random), normal(random), normal(random), normal(random), normal(random)};
    std::vector<double> years;
    std::vector<double> values;
    for (int year = 1810; year < 2010; year += 1 + static_cast<int>(random() % 25)) {
      years.push_back(year);
      values.push_back(0);
      for (const double coefficient : coefficients) values.back() = values.back() * (year - 1900) / 100 + coefficient;
    }
    EXPECT_THAT(maths::fit_polynomial(years, values, 4), ::testing::Pointwise(::testing::DoubleNear(1e-10), values));
  }
}

TEST(Trends, HaveALowerDegreeOverFewEpochsAndSkipThoseWithoutUses) {
  const auto results = history_of({sense("a", {3, 0, 1, 0}), sense("b", {1, 0, 1, 4}), sense("unused", {0, 0, 0, 0})});
  EXPECT_EQ(results.words[0].degree, 2);
  EXPECT_EQ(results.senses.size(), 2);
  ASSERT_EQ(results.shares.size(), 6);
  for (const auto& share : results.shares) {
    EXPECT_NE(share.epoch, 1);
    EXPECT_NEAR(share.fitted, share.share, 1e-12);
  }
}

TEST(Trends, OfOneEpochOrNoneGiveNoChangeAndNoScore) {
  const auto one = history_of({sense("a", {3}), sense("b", {1})});
  EXPECT_STREQ(one.words[0].status(), "one epoch");
  EXPECT_THAT(one.changes, IsEmpty());
  EXPECT_TRUE(std::isnan(one.words[0].novelty));
  EXPECT_STREQ(history_of({}).words[0].status(), "absent");
}

TEST(Changes, AreDatedToTheFirstEpochThatTheNewSenseLeads) {
  const std::vector<double> falling{95, 80, 65, 45, 30, 15, 5};
  const std::vector<double> rising{5, 20, 35, 55, 70, 85, 95};
  const auto results = history_of({sense("old", falling), sense("new", rising)});
  ASSERT_EQ(results.changes.size(), 1);
  EXPECT_EQ(results.epochs[results.changes[0].epoch].name, "1930");
  EXPECT_EQ(results.senses[results.changes[0].new_sense].key, "new");
  EXPECT_STREQ(results.kind_of(results.changes[0]), "semantic");
  EXPECT_GT(results.changes[0].margin, 0.4);
  const auto to_verb = history_of({sense("old", falling), sense("new", rising, "verb")});
  EXPECT_STREQ(to_verb.kind_of(to_verb.changes.at(0)), "grammatical");
}

TEST(Changes, AreNotMadeByTiesAndHaveNoMarginOnAFewUses) {
  EXPECT_THAT(history_of({sense("a", {1, 1, 1, 1}), sense("b", {1, 2, 1, 2})}).changes, IsEmpty());
  EXPECT_LT(history_of({sense("a", {2, 0}), sense("b", {0, 2})}).changes.at(0).margin, 0);
}

TEST(Cooperation, NeedsLikeVectorsAndLikeCurves) {
  const std::array east{1.0F, 0.0F}, east_north_east{0.8F, 0.6F}, north{0.0F, 1.0F};
  const auto results = history_of(
      {sense("old", {90, 60, 30, 5}, "noun", east), sense("new", {5, 20, 40, 60}, "noun", east),
       sense("ally", {1, 5, 10, 15}, "noun", east_north_east), sense("stranger", {1, 5, 10, 15}, "noun", north)});
  ASSERT_EQ(results.cooperation.size(), 1);
  EXPECT_EQ(results.senses[results.cooperation[0].relative_sense].key, "ally");
  EXPECT_NEAR(results.cooperation[0].similarity, 0.8, 1e-6);
}

TEST(Scores, FollowTheirFormulas) {
  const std::vector senses{sense("a", {10, 5, 0}), sense("b", {0, 5, 10})};
  EXPECT_NEAR(history_of(senses).words[0].novelty, 101, 1e-9);
  EXPECT_NEAR(history_of(senses).words[0].jsd, 1, 1e-9);
  EXPECT_NEAR(history_of(senses, {1, 2}).words[0].novelty, 1.01 / 0.51, 1e-9);
  EXPECT_TRUE(std::isnan(history_of(senses, {5, 2}).words[0].novelty));

  trends::MeanVector before, after;
  before.add(std::to_array<std::int8_t>({100, 0}), 1);
  before.add(std::to_array<std::int8_t>({0, 7}), 3);
  after.add(std::to_array<std::int8_t>({5, 0}), 2);
  EXPECT_NEAR(distances_between(before, after).apd, 0.75, 1e-6);
  EXPECT_NEAR(distances_between(before, after).prt, 1 - 1 / std::sqrt(10), 1e-6);
}

TEST(Paper, OwnCurvesForGayAreRefitted) {
  const auto file = test_data("counts/hu2019-gay.tsv");
  if (file.empty()) GTEST_SKIP() << "no SENSEDRIFT_TEST_DATA";
  const Scratch scratch;
  // The paper names a decade by its end. Its shares serve as counts.
  succeed(scratch.path(),
          "awk -F'\\t' -v OFS='\\t' 'NR == 1 { $4 = \"epoch\"; $5 = \"count\" } NR > 1 { $4 -= 10 } 1' '" +
              file.string() + "' > gay.tsv && sensedrift reduce --counts gay.tsv --method paper --out run");
  const auto theirs = parse_table(read_file(file));
  const auto ours = parse_table(tables_of(scratch / "run").at("shares.tsv"));
  ASSERT_EQ(ours.size(), theirs.size());
  for (std::size_t row = 0; row < ours.size(); ++row) {
    EXPECT_EQ(ours[row].at("sense"), theirs[row].at("sense"));
    EXPECT_NEAR(std::stod(ours[row].at("fitted")), std::stod(theirs[row].at("fitted")), 1e-8);
  }
}

class CountsFile : public ::testing::Test {
 protected:
  std::map<std::int32_t, double> read(const std::string& text, Options options = {}) {
    options["counts"] = scratch.write("counts.csv", text);
    const auto [epochs, words] = trends::read_counts(settings_with(options));
    EXPECT_EQ(words.size(), 1);
    std::map<std::int32_t, double> counts;
    for (const auto& [epoch, count] : words.at("gay").at(0).by_epoch) counts[std::stoi(epochs.at(epoch).name)] = count;
    return counts;
  }

  Scratch scratch;
  const std::string header = "word\tsense\tpos\tepoch\tcount\n";
};

TEST_F(CountsFile, IsReadAsPeopleSaveIt) {
  const std::map<std::int32_t, double> expected{{1850, 1200}, {1860, 2.5}};
  for (const std::string& text : {
           header + "gay\ts\tadj\t1850\t1200\ngay\ts\tadj\t1860\t2.5",
           header + "gay\ts\tadj\t1850\t200\n" + header + "gay\ts\tadj\t1850\t1000\ngay\ts\tadj\t1860\t2.5\n",
           std::string{"\xEF\xBB\xBFMy counts;;\r\n\r\nWord;Sense;POS;Epoch;Count\r\nGay;S;ADJ;1850s;1 "
                       "200\r\n;;;;\r\ngay;s;adj;1860.0;2,5\r\n"},
           std::string{"count,note,epoch,pos,sense,word\r\"1,200.00\",\"a, \"\"b\"\"\nc\",1850-1859,adj,s,gay\r 2.5 "
                       ",,1860,adj,s,\"gay\"\r"},
           "note\t" + header + "\"open\tgay\ts\tadj\t1850\t1200\nclose\"\tgay\ts\tadj\t1860\t2.5\n",
       }) {
    EXPECT_EQ(read(text), expected) << text;
  }
  EXPECT_THAT(read(header + "gay\ts\t\t1850\t1\ngay\ts\t\t1890\t2\n", {{"epoch-years", "50"}}),
              ElementsAre(std::pair{1850, 3.0}));
}

TEST_F(CountsFile, NamesTheLineOfAFault) {
  for (const auto& [row, message] : {std::pair{"gay\ts\tadj\t1850\t1,200", "thousands separator"},
                                     {"gay\ts\tadj\t1850\t-1", "no number of uses"},
                                     {"gay\ts\tadj\t1850\tnan", "no number of uses"},
                                     {"gay\ts\tadj\t1850", "no number of uses"},
                                     {"gay\ts\tadj\tearly\t1", "is no year"},
                                     {"\ts\tadj\t1850\t1", "is missing"},
                                     {"gay\ts\tadj\t1850\t1\t2", "6 cells"}}) {
    const auto text = header + "\n" + row;
    EXPECT_THAT(input_error([&] { read(text); }), AllOf(HasSubstr("counts.csv, line 3"), HasSubstr(message)));
  }
  EXPECT_THAT(input_error([&] { read("word\tcount\ngay\t1\n"); }), HasSubstr("word, sense, pos, epoch and count"));
}

TEST(Margin, RestsOnTheUsesThatWereTagged) {
  const auto margin = [](double scale, const trends::SampleSizes& sizes) {
    Results results{.epochs = {{.time = 1900}, {.time = 1910}}};
    trends::add_word(results, {"a"},
                     {{.key = "new", .by_epoch = {{0, 4 * scale}, {1, 6 * scale}}},
                      {.key = "old", .by_epoch = {{0, 6 * scale}, {1, 4 * scale}}}},
                     {}, sizes);
    return results.changes.at(0).margin;
  };
  EXPECT_GT(margin(1000, {}), 0);
  EXPECT_NEAR(margin(1000, {{0, 10}, {1, 10}}), margin(1, {}), 1e-9);
  EXPECT_LT(margin(1, {}), 0);
}

}  // namespace
}  // namespace sensedrift::testing
