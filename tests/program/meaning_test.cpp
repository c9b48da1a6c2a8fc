// With the real model and inventory.
#include <fmt/format.h>

#include "sensedrift/base/strings.hpp"
#include "support/support.hpp"

namespace sensedrift::testing {
namespace {

std::string best_sense(const std::string& word, const std::string& sentence, const std::string& options = "") {
  const auto out = succeed("/", fmt::format("sensedrift identify {} \"{}\" {}", word, sentence, options));
  return out.substr(0, out.find('\t'));
}

TEST(Identify, TellsClearSensesApart) {
  EXPECT_EQ(best_sense("plant", "The plant employs two thousand workers."), "plant%1:06:01::");
  EXPECT_EQ(best_sense("plant", "These plants need water and sunlight to flower."), "plant%1:03:00::");
  EXPECT_EQ(best_sense("bank", "We fished from the muddy bank of the river."), "bank%1:17:01::");
  EXPECT_EQ(best_sense("bank", "We fished from the muddy bank of the river.", "--method paper"), "bank%1:17:01::");
  EXPECT_EQ(best_sense("can", "I did n't open the can"), "can%1:06:00::");
  EXPECT_EQ(best_sense("state", "The people of the United States desire peace."), "");
  EXPECT_EQ(best_sense("bank", "😀 He asked the\u200Bbank for a two-week loan."), "bank%1:14:00::");
}

TEST(Tagging, FindsTheLemmaAndCountsModalsAndNamesApart) {
  const Scratch scratch;
  scratch.write("c/1900.txt",
                "I saw the ship. He cut the board with a saw. She left the room. He raised his left hand. "
                "We can win the war. He opened a can of beans. Yesterday I spoke with Mrs. May Brown. You may go home. "
                "The news was as bad as it is for us.");
  succeed(scratch.path(), "sensedrift run --corpus c --out run --words saw,see,left,leave,can,may,new,wa,u,be");
  std::map<std::string, std::string> counts;
  for (const auto& row : parse_table(tables_of(scratch / "run").at("words.tsv"))) {
    counts[row.at("word")] = fmt::format("{} {} {}", row.at("uses"), row.at("function_uses"), row.at("name_uses"));
  }
  counts.erase("be");
  const std::map<std::string, std::string> expected{{"saw", "1 0 0"},   {"see", "1 0 0"}, {"left", "1 0 0"},
                                                    {"leave", "1 0 0"}, {"can", "1 1 0"}, {"may", "0 1 1"},
                                                    {"new", "0 0 0"},   {"wa", "0 0 0"},  {"u", "0 0 0"}};
  EXPECT_EQ(counts, expected);
  EXPECT_THAT(succeed(scratch.path(), "sensedrift uses run saw"), HasSubstr("with a [[saw]]"));
  EXPECT_THAT(succeed(scratch.path(), "sensedrift uses run can"), HasSubstr("a [[can]] of beans"));
}

TEST(Tagging, CountsAnInflectedIdiomApartAndGroupsSensesWithTheSameSynonyms) {
  const Scratch scratch;
  scratch.write("c/1900.txt", "The law was carried into effect. They carry the mail. We must make a hard decision.");
  succeed(scratch.path(), "sensedrift run --corpus c --out run --words carry,decision");
  const auto tables = tables_of(scratch / "run");
  const auto carry = parse_table(tables.at("words.tsv")).at(0);
  EXPECT_EQ(carry.at("uses") + " " + carry.at("expression_uses"), "1 1");
  EXPECT_THAT(parse_table(tables.at("senses.tsv")).back().at("keys"),
              ::testing::AllOf(HasSubstr("decision%1:04:00::"), HasSubstr("decision%1:09:00::")));
}

TEST(Tagging, GivesNoSenseToANameAndKeepsPluralsWithTheirWord) {
  const Scratch scratch;
  scratch.write("c/1900.txt",
                "Our relations with foreign powers are friendly. There is no relation between the two events. "
                "The soldiers laid down their arms. He broke his arm. The species is extinct. "
                "Millions are infected with HIV and die of AIDS. They sent foreign aid. "
                "and then george went to the stable, and george saddled the horse. Saint George slew the dragon.");
  succeed(scratch.path(), "sensedrift run --corpus c --out run --words relation,arms,specie,george,aid");
  std::map<std::string, std::string> counts;
  for (const auto& row : parse_table(tables_of(scratch / "run").at("words.tsv"))) {
    counts[row.at("word")] = row.at("uses") + " " + row.at("name_uses");
  }
  const std::map<std::string, std::string> expected{
      {"relation", "2 0"}, {"arm", "2 0"}, {"specie", "0 0"}, {"george", "0 3"}, {"aid", "1 1"}};
  EXPECT_EQ(counts, expected);
  EXPECT_THAT(succeed(scratch.path(), "sensedrift identify arm 'He broke his arm.'"), Not(HasSubstr("arms%")));
  EXPECT_THAT(succeed(scratch.path(), "sensedrift identify arm 'They took up their arms.'"), HasSubstr("arms%"));
  succeed(scratch.path(), "sensedrift scan --corpus c --out auto --min-uses 2 && sensedrift run --out auto");
  EXPECT_THAT(tables_of(scratch / "auto").at("words.tsv"), AllOf(HasSubstr("relation"), Not(HasSubstr("george"))));
}

TEST(Run, FindsAPlantedChangeAndShowsItsSentences) {
  const std::array green{"The plants in the garden need water.", "This plant flowers in spring.",
                         "Animals and plants live in the forest."};
  const std::array steel{"The plant employs a thousand workers.", "They closed two steel plants.",
                         "The company built a new plant to make cars."};
  const Scratch scratch;
  for (std::size_t document = 0; document < 16; ++document) {
    const auto decade = document / 2;
    std::string text = "The river is wide. ";
    for (std::size_t use = 0; use < 14; ++use) {
      text += fmt::format("{} ", (use < 2 * decade ? steel : green).at(use % 3));
    }
    scratch.write(fmt::format("c/{}.txt", 1903 + 5 * document), text);
  }
  const auto out = succeed(scratch.path(), "sensedrift run --corpus c --out run --words plant,river --repeats keep");
  EXPECT_THAT(out, AllOf(HasSubstr("plant, 1940 ("), HasSubstr("industrial labor"), HasSubstr("[[plant")));
  const auto changes = parse_table(tables_of(scratch / "run").at("changes.tsv"));
  ASSERT_EQ(changes.size(), 1);
  EXPECT_EQ(changes[0].at("old_sense"), "plant%1:03:00::");
  EXPECT_EQ(changes[0].at("new_sense"), "plant%1:06:01::");
  const auto scores = parse_table(tables_of(scratch / "run").at("scores.tsv"));
  for (const char* score : {"score", "jsd", "apd", "prt"}) {
    EXPECT_GT(std::stod(scores.at(0).at(score)), std::stod(scores.at(1).at(score)) + 0.1);
  }
  EXPECT_THAT(succeed(scratch.path(), "sensedrift show run plant"), HasSubstr("gives way to sense 2 in 1940"));
}

TEST(EvalWsd, BeatsTheFirstSenseOnTextThatPeopleTagged) {
  const auto sets = test_data("gold/wsd.tar.xz");
  if (sets.empty()) GTEST_SKIP() << "no SENSEDRIFT_TEST_DATA";
  const Scratch scratch;
  succeed(scratch.path(), "tar -xf '" + sets.string() + "'");
  if (!is_thorough()) {
    succeed(scratch.path(), R"(cd raganato; sed -i '/<text id="d00[12]"/,/<\/text>/d; /^d00[12]/d' semeval2007.*)");
  }
  const auto out = succeed(scratch.path(), "sensedrift eval wsd raganato/semeval2007.{data.xml,gold.key.txt}");
  std::map<std::string, double> scores;
  for (const auto& row : parse_table("name\tvalue\n" + out)) scores[row.at("name")] = std::stod(row.at("value"));
  EXPECT_EQ(scores.at("instances"), is_thorough() ? 455 : 111);
  EXPECT_GT(scores.at("f1"), scores.at("f1_first_sense") + 5);
  if (!is_thorough()) return;
  EXPECT_NEAR(scores.at("f1_first_sense"), 55.2, 0.05);  // as published by Raganato et al. 2017
  EXPECT_GT(scores.at("f1"), 66);
  EXPECT_GT(scores.at("f1_own_pos"), 65);
}

}  // namespace
}  // namespace sensedrift::testing
