// Inventories, expressions and corrections, with the real model.
#include <fmt/format.h>

#include "sensedrift/store/records.hpp"
#include "support/support.hpp"

namespace sensedrift::testing {
namespace {

class Senses : public ::testing::Test {
 protected:
  std::string run(const std::string& options) const {  // NOLINT(modernize-use-nodiscard)
    return succeed(scratch.path(), "sensedrift run --out run " + options + " 2>&1");
  }

  [[nodiscard]] std::vector<std::string> column(const std::string& command, const std::string& name) const {
    std::vector<std::string> cells;
    for (const auto& row : parse_table(succeed(scratch.path(), command))) cells.push_back(row.at(name));
    return cells;
  }

  Scratch scratch;
};

TEST_F(Senses, NeverTakeInNamesOrFixedExpressions) {
  scratch.write("c/1900.txt",
                "The United States paid a lot. Of course the ship changed its course. He sold the vacant lot. "
                "The fair took place in time of war. They came in time. It takes place there.");
  run("--corpus c --words state,lot,course,time,take_place,'a lot'");
  EXPECT_THAT(column("cat run/tables/words.tsv", "word"),
              ElementsAre("a lot", "course", "lot", "state", "take place", "time"));
  EXPECT_THAT(column("cat run/tables/words.tsv", "uses"), ElementsAre("1", "1", "1", "0", "2", "1"));
  EXPECT_THAT(column("cat run/tables/kinds.tsv", "kind"),
              ElementsAre("expression", "expression", "name", "expression"));
  EXPECT_THAT(column("sensedrift uses run take_place", "sentence"),
              ElementsAre(HasSubstr("[[took place]]"), HasSubstr("[[takes place]]")));
  EXPECT_THAT(column("sensedrift uses run course --sense expression", "sentence"),
              ElementsAre(StartsWith("Of [[course]]")));
}

TEST_F(Senses, ComeFromAUsersTable) {
  scratch.write("c/1900.txt",
                "They shut the steel plants. Water the plant in its pot. We plant corn in spring. I saw him.");
  scratch.write("s.csv",
                "word,sense,pos,gloss,example\nplant,factory,n,a building where goods are made,The plant makes cars\n"
                "plant,herb,n,a living thing with leaves and roots,Roses are flowers\nsaw,cut,v,to cut wood,\n");
  EXPECT_THAT(run("--corpus c --words plant,saw --inventory s.csv"),
              HasSubstr("2 senses without an example, and 1 with"));
  EXPECT_THAT(column("sensedrift uses run plant", "sense"), ElementsAre("plant%factory", "plant%herb", "other"));
  EXPECT_THAT(column("sensedrift uses run saw", "sense"), IsEmpty());
  EXPECT_THAT(column("cat run/inventory.tsv", "word_not_found_in"), ElementsAre("", "Roses are flowers", ""));
  succeed(scratch.path(), "echo \"plant,spy,n,$PWD,\" >>s.csv");  // no cache has met this table
  EXPECT_THAT(run("--corpus c --words plant --inventory s.csv"),
              ::testing::AllOf(HasSubstr("Senses: "), ::testing::Not(HasSubstr("Calibrating"))));
}

TEST_F(Senses, AreCheckedAndCorrectedWithoutTaggingOtherWordsAgain) {
  scratch.write("c/1900.txt",
                "The police said that the letter was a plant. The bank lent him money. They shut the steel plant.");
  run("--corpus c --words plant,bank --senses fine");
  const auto blocks = files_under(scratch / "run/blocks", ".h5");
  succeed(
      scratch.path(),
      R"(sensedrift uses run plant | awk -F'\t' -v OFS='\t' 'NR==2 {$10="plant%1:03:00::"} NR==3 {$10="ok"} 1' >u.tsv)");
  EXPECT_THAT(column("sensedrift eval uses u.tsv", "accuracy"), ElementsAre("50", "50"));
  run("--corrections u.tsv");
  EXPECT_THAT(column("sensedrift eval uses u.tsv run", "accuracy"), ElementsAre("100", "100"));
  const auto all = files_under(scratch / "run/blocks", ".h5");
  ASSERT_EQ(all.size(), blocks.size() + 1);
  for (const auto& file : all) {
    if (file == blocks.at(0)) continue;
    EXPECT_THAT(store::read<Coverage>(file).targets, ElementsAre("plant"));
  }
  EXPECT_THAT(run("--corrections none"), Not(HasSubstr("Tagged")));
  EXPECT_THAT(column("sensedrift eval uses u.tsv run", "accuracy"), ElementsAre("50", "50"));
  EXPECT_THAT(shell(scratch.path(), "sed -i s/1:03:00/9/ u.tsv; sensedrift run --out run --corrections u.tsv").err,
              HasSubstr("u.tsv, line 2"));
}

TEST_F(Senses, OfOldTextAreNotReadAsTodays) {
  run(fmt::format("--corpus '{}' --words union,economy,address --senses fine", (build_folder() / "sotu").string()));
  const auto accuracy =
      column(fmt::format("grep -E '^(word|union|economy|address)' '{}' >u.tsv; sensedrift eval uses u.tsv run",
                         (source_folder() / "tests/data/addresses-development.tsv").string()),
             "accuracy");
  ASSERT_EQ(accuracy.size(), 4);
  EXPECT_GE(std::stod(accuracy.back()), 80);
  run("--senses groups");
  const auto old_uses = [&](const std::string& word, const std::string& key) {
    return static_cast<double>(
        std::ranges::count_if(column(fmt::format("sensedrift uses run {} --limit 0 {}", word, key), "year"),
                              [](const std::string& year) { return year < "1880"; }));
  };
  EXPECT_LT(old_uses("union", "--sense union%1:14:01::"), 0.03 * old_uses("union", ""));
  EXPECT_LT(old_uses("economy", "--sense economy%1:14:00::"), 0.2 * old_uses("economy", ""));
}

}  // namespace
}  // namespace sensedrift::testing
