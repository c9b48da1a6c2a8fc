#include <regex>

#include "program/study_fixture.hpp"

namespace sensedrift::testing {
namespace {

class LessWork : public TinyStudy {
 protected:
  /// How many a command encodes.
  [[nodiscard]] double pieces_of(const std::string& command) const {
    const auto log = run(command);
    std::smatch match;
    if (!std::regex_search(log, match, std::regex{"Tagged: ([0-9,]+) word piece"})) return 0;
    return std::stod(std::regex_replace(match.str(1), std::regex{","}, ""));
  }

  [[nodiscard]] std::map<std::string, double> counts_by_epoch(const std::string& folder,
                                                              const std::string& word) const {
    std::map<std::string, double> counts;
    for (const auto& row : parse_table(tables(folder).at("shares.tsv"))) {
      if (row.at("word") == word) counts[row.at("epoch")] += std::stod(row.at("count"));
    }
    return counts;
  }
};

TEST_F(LessWork, ASampleIsSmallAndItsWeightsRestoreTheCounts) {
  write_corpus(12, 1200);
  const double all = pieces_of("sensedrift run a.toml --out all");
  const double sampled = pieces_of("sensedrift run a.toml --out some --max-uses 400");
  const auto expected = counts_by_epoch("all", "bank");
  double uses = 0;
  for (const auto& [epoch, count] : counts_by_epoch("some", "bank")) {
    EXPECT_NEAR(count / expected.at(epoch), 1, 0.3) << epoch;
    uses += expected.at(epoch);
  }
  const auto tagged =
      static_cast<double>(parse_table(succeed(scratch.path(), "sensedrift uses some bank --limit 0")).size());
  EXPECT_NEAR(tagged / (6 * 400), 1, 0.12);
  // Both words are served by the sentences that one alone would need.
  EXPECT_NEAR(sampled / all, tagged / uses, 0.03);
  EXPECT_LT(sampled, all / 4);

  run("ranks 2 sensedrift run a.toml --out ranks --max-uses 400");
  EXPECT_EQ(tables("ranks"), tables("some"));
  run("sensedrift run --out some --max-uses auto");
  EXPECT_EQ(tables("some"), tables("all"));
}

TEST_F(LessWork, ASampleLeavesARareWordWhole) {
  write_corpus(6, 300);
  scratch.write("c/1851_rare.txt", "The river saw a bank. The river of the plants!");
  run("sensedrift run a.toml --out run --words river,bank --max-uses 5");
  EXPECT_THAT(counts_by_epoch("run", "river"), ElementsAre(::testing::Pair("1850", 2)));
}

TEST_F(LessWork, NewWordsAndDocumentsEncodeOnlyTheirSentences) {
  write_corpus(6, 100);
  scratch.write("c/1851_rare.txt", "The river of the bank! The bank of the plants!");
  run("sensedrift run a.toml --out run");
  // [CLS] the r ##i ##v ##e ##r of the bank ! [SEP]
  EXPECT_EQ(pieces_of("sensedrift run --out run --words bank,plant,river"), 12);
  scratch.write("c/1851_later.txt", "In the bank! And to that!");
  EXPECT_EQ(pieces_of("sensedrift run --out run"), 6);
  EXPECT_EQ(pieces_of("sensedrift run --out run --words bank"), 0);
}

TEST_F(LessWork, FewerLayersAreAnotherTagger) {
  write_corpus(6, 50);
  run("sensedrift run a.toml --out run");
  const auto first = tables("run");
  EXPECT_GT(pieces_of("sensedrift run --out run --layers 1"), 0);
  EXPECT_NE(tables("run"), first);
  EXPECT_EQ(pieces_of("sensedrift run --out run --layers 3"), 0);
  EXPECT_EQ(tables("run"), first);
  EXPECT_THAT(refusal("sensedrift run --out run --layers 4"), HasSubstr("only 3 layers"));
}

}  // namespace
}  // namespace sensedrift::testing
