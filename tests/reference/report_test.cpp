#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "sensedrift/base/installation.hpp"
#include "sensedrift/eval/dwug.hpp"
#include "support/support.hpp"
#include "support/tiny_model.hpp"

namespace sensedrift::testing {
namespace {

/// "plant" turns from the garden to steel in 1930, in the text and in the spaces.
class Report : public ::testing::Test {
 protected:
  Report() {
    write_tiny_model(scratch / "model");
    const std::string markup = R"html(<svg onload="alert(1)"></script>)html";
    const std::string green = "The plant grows in the garden.", steel = "Our plant makes steel for cars.";
    scratch.write("own.csv",
                  fmt::format("word\tpos\tgloss\texample\nplant\tnoun\t{}\t{}\nplant\tnoun\ta factory\t{}\n"
                              "bank\tnoun\ta shore\tThe bank is wide.\nsing\tverb\tto make music\tThey sing songs.\n",
                              markup, green, steel));
    std::string texts = "year\tgenre\ttext\n";
    for (int document = 0; document < 24; ++document) {
      texts += fmt::format("{}\t{}\tThe bank is {} wide. They sing songs. Say वह कल now. Say 数字 now.",
                           1900 + document / 4 * 10, document % 2 == 0 ? "news" : "fiction", markup);
      for (int use = 0; use < 20; ++use) texts += " " + (use < (document < 12 ? 2 : 17) ? steel : green);
      texts += '\n';
    }
    scratch.write("texts.tsv", texts);
    for (const int year : {1900, 1950}) write_space(year);
    run("sensedrift run --corpus texts.tsv --out run --model model --inventory own.csv --repeats keep --spaces spaces"
        " --words plant,bank,sing,कल,数字");
  }

  void write_space(int year) const {
    std::mt19937 random{1};
    std::string text;
    const auto add = [&](const std::string& word, const std::array<float, 12>& vector) {
      text += fmt::format("{} {}\n", word, fmt::join(vector, " "));
    };
    for (int word = 0; word < 200; ++word) {
      std::array<float, 12> vector{};
      std::ranges::generate(vector, [&] { return std::normal_distribution{0.F, 1.F}(random); });
      add(word == 0 ? "garden" : word == 1 ? "factory" : fmt::format("w{}", word), vector);
      if (word == (year == 1900 ? 0 : 1)) add("plant", vector);
    }
    scratch.write(fmt::format("spaces/{}.txt", year), "201 12\n" + text);
  }

  std::string run(const std::string& command) const {  // NOLINT(modernize-use-nodiscard)
    return succeed(scratch.path(), command);
  }

  Scratch scratch;
};

class Browser : public Report {
 protected:
  void SetUp() override {
    if (!environment_variable("SENSEDRIFT_TEST_PYTHON") || shell(scratch.path(), "type chromium").status != 0) {
      GTEST_SKIP() << "no SENSEDRIFT_TEST_PYTHON, or no chromium";
    }
  }

  void browse(const std::string& name, const std::string& folder = "run") const {
    const auto outcome =
        shell(scratch.path(), fmt::format("$SENSEDRIFT_TEST_PYTHON '{}/tests/reference/browse.py' {} '{}'",
                                          source_folder().string(), name, folder));
    EXPECT_EQ(outcome.status, 0) << name << '\n' << outcome.err;
  }
};

TEST_F(Browser, SearchesSortsAndFiltersTheTable) { browse("table"); }
TEST_F(Browser, ClicksThroughToSentences) { browse("sentences"); }
TEST_F(Browser, DownloadsEachPlot) { browse("downloads"); }
TEST_F(Browser, NeedsOnlyTheKeyboard) { browse("keyboard"); }
TEST_F(Browser, ShowsMarkupAndOtherScriptsAsText) { browse("text"); }
TEST_F(Browser, SaysWhatWasDone) { browse("methods"); }
TEST_F(Browser, AndPandasReadTheTables) { browse("tables_in_pandas"); }

TEST_F(Browser, OpensReportsWithoutTextWithoutUsesAndWithoutSenses) {
  scratch.write(
      "counts.tsv",
      "word\tsense\tpos\tepoch\tcount\ngay\tglad\tadj\t1900\t90\ngay\tglad\tadj\t1950\t9\ngay\tqueer\tadj\t1950\t80\n");
  run(R"(set -e; sensedrift report --out run --report no-text; mkdir 'sent #1'; mv run/report 'sent #1'
    sensedrift reduce --counts counts.tsv --out counts; sensedrift report --out counts
    sensedrift run --spaces spaces --out vectors)");
  for (const char* folder : {"sent #1", "counts"}) browse("every_page", folder);
  browse("spaces_only", "vectors");
}

TEST_F(Report, WithoutTextHasNoSentenceAndStaysSo) {
  const auto has_text = [&] { return shell(scratch.path(), "grep -rq 'steel for cars' run/report").status == 0; };
  EXPECT_TRUE(has_text());
  run("echo mine >run/report/data/mine.js; sensedrift report --out run --report no-text");
  EXPECT_FALSE(has_text());
  EXPECT_THAT(run("sensedrift reduce --out run --epoch-years 30"), HasSubstr("Report:      run/report/index.html"));
  EXPECT_FALSE(has_text());
  EXPECT_THAT(read_file(scratch / "run/report/data/overview.js"), Not(HasSubstr("\"1910\"")));
  EXPECT_EQ(run("sensedrift run --out run --report none >&2; find run/report -type f"), "run/report/data/mine.js\n");
}

TEST_F(Report, StaysWithoutTextAfterAStageThatHadNothingToDo) {
  run("sensedrift reduce --out run --report no-text && sensedrift reduce --out run --epoch-years 30");
  EXPECT_EQ(shell(scratch.path(), "grep -rq 'steel for cars' run/report").status, 1);
}

TEST_F(Report, NamesTheSettingsOfItsResultsAfterALaterAlign) {
  run("sensedrift align --out run --fdr 0.01 --min-count 1");
  EXPECT_THAT(read_file(scratch / "run/report/data/methods.js"),
              AllOf(HasSubstr(R"("rate":"5%")"), HasSubstr(R"("fdr":"0.05")"), HasSubstr(R"("min-count":"1")")));
}

TEST_F(Report, InTheTerminalIsTheSameAsTextTsvAndJson) {
  EXPECT_THAT(run("sensedrift show run plant"), AllOf(HasSubstr("1900        80  ███████████████████████▒▒"),
                                                      HasSubstr("1950        80  ████▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒")));
  const auto history = nlohmann::json::parse(run("sensedrift show run plant --as json"));
  EXPECT_EQ(history.at("changes").at(0).at("epoch"), "1930");
  EXPECT_EQ(history.at("senses").at(0).at("shares").at(0).at("count"), 72);
  EXPECT_EQ(parse_table(run("sensedrift show run plant --as tsv")).front().at("count"), "72");

  const auto uses = nlohmann::json::parse(run("sensedrift uses run bank --as json --limit 0"));
  EXPECT_EQ(uses.size(), 24);
  EXPECT_EQ(parse_table(run("sensedrift uses run bank,plant --limit 3")).size(), 6);
  EXPECT_THAT(uses.at(0).at("after").get<std::string>(), StartsWith(" is <svg onload="));
  const auto text = run("sensedrift uses run plant --as text");
  for (const auto line : split(text, "\n")) EXPECT_EQ(line.find("[[plant]]"), 45);
  EXPECT_THAT(shell(scratch.path(), "sensedrift plot run slant").err, HasSubstr("The nearest are plant,"));
}

TEST_F(Report, UsesExportAsDwugReadsThem) {
  run("sensedrift uses run plant,कल --dwug out --limit 0");
  for (const auto& [word, count] : {std::pair{"plant", 480}, {"कल", 24}}) {
    const auto uses = eval::read_dwug_uses(scratch / "out/data" / word / "uses.csv");
    ASSERT_EQ(uses.size(), count);
    EXPECT_EQ(uses.back().grouping, "1950");
    for (const auto& use : uses) EXPECT_EQ(use.word.in(use.sentence), word);
  }
}

}  // namespace
}  // namespace sensedrift::testing
