// The paper's rules, and tables of counts.
#include <cmath>
#include <random>

#include "modules/counts_fixture.hpp"
#include "sensedrift/maths/statistics.hpp"
#include "sensedrift/records/summary.hpp"
#include "sensedrift/trends/counts_file.hpp"

namespace sensedrift::testing {
namespace {

Results by_the_paper(const std::vector<std::vector<double>>& senses, Options options = {}) {
  options["method"] = "paper";
  return results_of(senses, options);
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
  const auto results = by_the_paper({{3, 0, 1, 0}, {1, 0, 1, 4}, {0, 0, 0, 0}});
  ASSERT_EQ(results.shares.size(), 6);
  for (const auto& share : results.shares) {
    EXPECT_NE(share.epoch, 1);
    EXPECT_NEAR(share.fitted, share.share, 1e-12);
  }
}

TEST(Trends, OfOneEpochOrNoneGiveNoChangeAndNoScore) {
  for (const char* method : {"paper", "robust"}) {
    const auto one = results_of({{3}, {1}}, {{"method", method}});
    EXPECT_STREQ(one.words[0].status(), "one epoch");
    EXPECT_THAT(one.changes, IsEmpty());
    EXPECT_TRUE(std::isnan(one.words[0].novelty));
    EXPECT_THAT(results_of({{0, 0}}, {{"method", method}}).shares, IsEmpty());
  }
}

TEST(Changes, AreDatedToTheFirstEpochThatTheNewSenseLeads) {
  const std::vector<double> falling{95, 80, 65, 45, 30, 15, 5};
  const std::vector<double> rising{5, 20, 35, 55, 70, 85, 95};
  const std::vector<double> none(7);
  const auto results = by_the_paper({falling, rising});
  ASSERT_EQ(results.changes.size(), 1);
  EXPECT_EQ(results.epochs[results.changes[0].epoch].name, "1930");
  EXPECT_EQ(results.changes[0].new_sense, 1);
  EXPECT_STREQ(results.kind_of(results.changes[0]), "semantic");
  const auto to_verb = by_the_paper({falling, none, none, none, rising});
  EXPECT_STREQ(to_verb.kind_of(to_verb.changes.at(0)), "grammatical");
}

TEST(Changes, AreNotMadeByTiesButByAFewUses) {
  EXPECT_THAT(by_the_paper({{1, 1, 1, 1}, {1, 2, 1, 2}}).changes, IsEmpty());
  EXPECT_EQ(by_the_paper({{2, 0}, {0, 2}}).changes.size(), 1);
}

TEST(Cooperation, NeedsLikeVectorsAndLikeCurves) {
  const std::array east{1.0F, 0.0F}, east_north_east{0.8F, 0.6F}, north{0.0F, 1.0F};
  Counted counted{{{"method", "paper"}}};
  counted.add_word({{90, 60, 30, 5}, {5, 20, 40, 60}, {1, 5, 10, 15}, {1, 5, 10, 15}});
  counted.tallies[0].vectors = {east, east, east_north_east, north};
  const auto results = counted.results();
  const auto allies = allies_in(results, results.changes.at(0));
  ASSERT_EQ(allies.size(), 1);
  EXPECT_EQ(allies[0].other_sense, 2);
  EXPECT_NEAR(allies[0].similarity, 0.8, 1e-6);
}

TEST(Scores, FollowTheirFormulas) {
  const std::vector<std::vector<double>> senses{{10, 5, 0, 0}, {0, 5, 10, 0}};
  EXPECT_NEAR(by_the_paper(senses).words[0].novelty, 101, 1e-9);
  EXPECT_NEAR(by_the_paper(senses).words[0].jsd, 1, 1e-9);
  EXPECT_NEAR(by_the_paper(senses, {{"reference", "1910"}}).words[0].novelty, 1.01 / 0.51, 1e-9);
  EXPECT_NEAR(by_the_paper(senses, {{"reference", "1900-1919"}}).words[0].novelty, 1.01 / 0.26, 1e-9);
  EXPECT_TRUE(std::isnan(by_the_paper(senses, {{"reference", "1930"}}).words[0].novelty));

  trends::VectorSums before, after;
  before.add(std::to_array<std::int8_t>({100, 0}), 1, 0);
  before.add(std::to_array<std::int8_t>({0, 7}), 3, 1);
  after.add(std::to_array<std::int8_t>({5, 0}), 2, 2);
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
    const auto table = trends::read_counts(settings_with(options));
    EXPECT_EQ(table.tags.senses.size(), 1);
    std::map<std::int32_t, double> counts;
    for (const auto& count : table.by_word.at(0)) {
      counts[std::stoi(table.timeline.epochs.at(table.timeline.of_document.at(count.document)).name)] += count.uses;
    }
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
  EXPECT_THAT(read(header + "a\ts\t\t1850\t1\ngay\ts\t\t1850\t2\n", {{"words", "Gay"}}),
              ElementsAre(std::pair{1850, 2.0}));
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
  EXPECT_THAT(input_error([&] { read(header + "gay\ts\t\t2008-09\t1\ngay\ts\t\t2012-13\t1\n"); }),
              HasSubstr("2008-09, which reads as a month"));
  EXPECT_THAT(input_error([&] { read("word\tcount\ngay\t1\n"); }), HasSubstr("word, sense, pos, epoch and count"));
}

}  // namespace
}  // namespace sensedrift::testing
