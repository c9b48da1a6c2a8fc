#include "program/study_fixture.hpp"

namespace sensedrift::testing {
namespace {

class Stages : public TinyStudy {
 protected:
  Stages() { write_corpus(12, 40); }
};

TEST_F(Stages, OneByOneGiveWhatRunGives) {
  run("sensedrift run a.toml --out whole");
  run("sensedrift scan a.toml --out run && mv c gone && sensedrift senses --out run && sensedrift tag --out run");
  run("sensedrift embed --out run && rm -r model run/text && mv run moved");
  run("sensedrift align --out moved && sensedrift reduce --out moved");
  EXPECT_EQ(tables_but_proposals("moved"), tables_but_proposals("whole"));
  EXPECT_THAT(attempt("sensedrift show moved bank").out, HasSubstr("bank%"));
  EXPECT_THAT(refusal("sensedrift uses moved bank"), HasSubstr("has no sentences"));
}

TEST_F(Stages, RedoOnlyWhatAChangeTouches) {
  EXPECT_THAT(run("sensedrift run a.toml --out run"), HasSubstr("Tagged"));
  const auto first = tables("run");
  EXPECT_THAT(run("sensedrift run a.toml --out run --epoch-years 20"), Not(HasSubstr("Tagged")));
  EXPECT_EQ(parse_table(tables("run").at("epochs.tsv")).front().at("epoch"), "1840");
  EXPECT_THAT(run("sensedrift run a.toml --out run --method paper"), HasSubstr("Tagged"));
  EXPECT_THAT(run("touch c/* && rm run/tables/shares.tsv && sensedrift run a.toml --out run"),
              Not(HasSubstr("Tagged")));
  EXPECT_EQ(tables("run"), first);
}

TEST_F(Stages, WithOtherWordsOrDocumentsGiveWhatAFreshRunGives) {
  run("sensedrift run a.toml --out run");
  scratch.write("c/1999.txt", "The bank saw a plant.");
  scratch.write("c/1850_0.txt", "Another bank.");
  fs::remove(scratch / "c/1857_1.txt");
  run("sensedrift scan a.toml --out run --words saw,see,bank");
  EXPECT_THAT(run("sensedrift uses run plant --limit 0"), HasSubstr("from before the last scan"));
  run("sensedrift run --out run");
  run("SENSEDRIFT_CACHE=$PWD/cache sensedrift run a.toml --out fresh --words saw,see,bank");
  EXPECT_EQ(tables("run"), tables("fresh"));
  EXPECT_EQ(files_under(scratch / "run/text", ".h5").size(), files_under(scratch / "fresh/text", ".h5").size());
}

TEST_F(Stages, GiveTheSameTablesFromAnArchive) {
  run("sensedrift run a.toml --out run && cmake -E tar cf c.zip --format=zip $(ls -r c/*) && sensedrift run a.toml "
      "--out zip --corpus c.zip");
  EXPECT_EQ(tables_but_proposals("zip"), tables_but_proposals("run"));
}

TEST_F(Stages, RefuseADoubledOrDamagedBlockAndMendIt) {
  run("sensedrift run a.toml --out run");
  const auto expected = tables("run");
  run("cp -r model other && sensedrift scan --out run --model other");
  EXPECT_THAT(refusal("sensedrift reduce --out run"), HasSubstr("present corpus and settings"));
  run("sensedrift run a.toml --out run");
  const auto block = blocks("run").front();
  fs::copy_file(block, block.parent_path() / "zz.h5");
  EXPECT_THAT(refusal("sensedrift reduce --out run"), HasSubstr("zz.h5 doubles work"));
  EXPECT_THAT(run("sensedrift run --out run"), AllOf(HasSubstr("set aside"), Not(HasSubstr("Tagged"))));

  auto bytes = read_file(block);
  bytes[bytes.size() - 200] = static_cast<char>(~bytes[bytes.size() - 200]);
  bytes[bytes.size() / 2] = static_cast<char>(~bytes[bytes.size() / 2]);
  write_file(block, bytes);
  EXPECT_THAT(refusal("sensedrift reduce --out run --senses fine"), HasSubstr(block.string() + " is damaged"));
  EXPECT_EQ(tables("run"), expected);
  EXPECT_THAT(run("rm -f run/results.h5 && sensedrift run --out run"), HasSubstr("Tagged"));
  EXPECT_EQ(tables("run"), expected);
}

TEST_F(Stages, ReportWhatIsAbsentByName) {
  scratch.write("c/1930.txt", "A zebra and a blorp.");
  const auto log = run("sensedrift run a.toml --out run --words banks,giraffe,zebra,blorp,plants --induce none");
  EXPECT_THAT(log, AllOf(HasSubstr("Absent from the corpus: giraffe"), HasSubstr("without a trend: zebra"),
                         HasSubstr("their own: blorp"), HasSubstr("Epochs without text: 1910, 1920"),
                         HasSubstr("\"plants\" is a form of \"plant\"")));
  const auto all = tables("run");
  EXPECT_THAT(all.at("words.tsv"), AllOf(HasSubstr("giraffe\tabsent\t0"), HasSubstr("zebra\tone epoch\t1")));
  EXPECT_THAT(all.at("words.tsv"), HasSubstr("\nbank\tfitted"));
  EXPECT_THAT(all.at("shares.tsv"),
              AllOf(Not(HasSubstr("giraffe")), Not(HasSubstr("\t1910\t")), Not(HasSubstr("nan"))));
  EXPECT_THAT(all.at("scores.tsv"), Not(HasSubstr("zebra")));
  EXPECT_THAT(attempt("sensedrift show run plant").out,
              AllOf(HasSubstr("1910   no text"), HasSubstr("1930    absent")));
}

TEST_F(Stages, DoNotCallAWordAbsentThatIsReadAsAnotherLemma) {
  scratch.write("c/1930.txt", "They saw the river.");
  EXPECT_THAT(run("sensedrift run a.toml --out run --words saw,plant"),
              AllOf(HasSubstr("List \"see\""), Not(HasSubstr("Absent"))));
  EXPECT_THAT(attempt("sensedrift show run plants").out, StartsWith("plant: "));
}

TEST_F(Stages, FinishEvenIfNoTargetOccurs) {
  EXPECT_THAT(run("sensedrift run a.toml --out run --words giraffe"), HasSubstr("Absent from the corpus: giraffe"));
  EXPECT_THAT(parse_table(attempt("sensedrift uses run giraffe").out), IsEmpty());
}

TEST_F(Stages, MendTextThatAConcordanceFindsDamaged) {
  const auto uses =
      succeed(scratch.path(), "sensedrift run a.toml --out run >&2 && sensedrift uses run bank --limit 0");
  fs::resize_file(files_under(scratch / "run/text", ".h5").front(), 100);
  EXPECT_THAT(refusal("sensedrift uses run bank --limit 0"), HasSubstr("is damaged"));
  EXPECT_THAT(run("sensedrift run --out run"), Not(HasSubstr("Tagged")));
  EXPECT_EQ(attempt("sensedrift uses run bank --limit 0").out, uses);
}

TEST_F(Stages, CanForgetWhatTheFolderRemembers) {
  run("sensedrift run a.toml --out run --reference 1870 && sensedrift run --out run --reference auto --max-words 1");
  const auto scores = parse_table(tables("run").at("scores.tsv"));
  ASSERT_EQ(scores.size(), 1);
  EXPECT_EQ(scores[0].at("reference"), "1850..1860");
}

TEST_F(Stages, CountEveryUseOnceAndPointAtIt) {
  run("sensedrift run a.toml --out run");
  const auto uses = parse_table(attempt("sensedrift uses run Bank --limit 0").out);
  EXPECT_EQ(std::to_string(uses.size()) + "\n", attempt("cat c/* | grep -ow bank | wc -l").out);
  std::set<std::string> places;
  for (const auto& use : uses) {
    EXPECT_EQ(read_file(scratch / "c" / use.at("document"))
                  .substr(std::stoul(use.at("offset")), std::stoul(use.at("length"))),
              "bank");
    EXPECT_THAT(use.at("document"), StartsWith(use.at("year")));
    places.insert(use.at("document") + " " + use.at("offset"));
  }
  EXPECT_EQ(places.size(), uses.size());

  const auto share = parse_table(tables("run").at("shares.tsv")).front();
  const auto filtered =
      attempt(fmt::format("sensedrift uses run bank --limit 0 --epoch 1855 --sense '{}'", share.at("sense"))).out;
  EXPECT_EQ(std::to_string(parse_table(filtered).size()), share.at("count"));
}

TEST_F(Stages, TagAHugeFileWithoutALineEnd) {
  std::string text;
  for (int part = 0; part < 40; ++part) {
    for (int word = 0; word < 12'000; ++word) text += "the ";
    text += "bank ";
  }
  scratch.write("huge/1850.txt", text);
  run("sensedrift run a.toml --corpus huge --out run");
  EXPECT_THAT(tables("run").at("words.tsv"), HasSubstr("bank\tone epoch\t40\t"));
}

TEST_F(Stages, TakeTheirOwnSharesAsCounts) {
  run("sensedrift run a.toml --out run --method paper");
  run("sensedrift reduce --counts run/tables/shares.tsv --out counts --method paper");
  EXPECT_EQ(tables("counts").at("shares.tsv"), tables("run").at("shares.tsv"));
  run("diff <(cut -f1-10 counts/tables/changes.tsv) <(cut -f1-10 run/tables/changes.tsv)");
  EXPECT_THAT(refusal("sensedrift reduce --counts counts/tables/shares.tsv --out run"), HasSubstr("new folder"));
}

TEST_F(Stages, TakeNoFileLocks) {
  run("sensedrift scan a.toml --out run && flock -x run/plan.h5 sensedrift run --out run");
  EXPECT_THAT(tables("run").at("words.tsv"), HasSubstr("bank\tfitted"));
}

TEST_F(Stages, WorkWithWordNetAlone) {
  run(fmt::format("sensedrift run a.toml --out run --inventory '{}/share/sensedrift/inventory/wordnet'",
                  build_folder().string()));
  EXPECT_THAT(tables("run").at("words.tsv"), HasSubstr("bank\tfitted"));
}

TEST_F(Stages, RefuseBadInputWithStatusTwoAndLoseNothing) {
  run("sensedrift run a.toml --out run");
  const auto expected = tables("run");
  scratch.write("mine/tables/shares.tsv", "mine");
  for (const auto& [command, message] : std::map<std::string, std::string>{
           {"", "name a command"},
           {"frobnicate", "there is no command frobnicate"},
           {"run a.toml", "--out"},
           {"run --out new", "--corpus"},
           {"run a.toml --out new --corpus nowhere", "nowhere does not exist"},
           {"run a.toml --out mine", "is no run folder"},
           {"run a.toml --out c", "corpus itself"},
           {"run --out run --words bank plant", "no spaces"},
           {"run --out run --words a.toml", "--words-file"},
           {"read run/tables", "has no text"},
           {"run c", "is a folder"},
           {"run a.toml --out run --wrods a", "--wrods"},
           {"run a.toml --out run --epoch-years ten", "whole number"},
           {"run a.toml --out run --words a+b", "is no word"},
           {"run a.toml --out run --words 'bank plant'", "more than one word"},
           {"run a.toml --out run --model ./nothing", "is no folder with"},
           {"run a.toml --out run --inventory c", "has no sense of a word"},
           {"run a.toml --out run --language xx", "ISO 639"},
           {"run --corpus c --model model --out run --method paper", "50 years in a row"},
           {"run --corpus c --model model --out run --min-uses 99999", "--min-uses"},
           {"reduce --out run --method paper", "another --method"},
           {"reduce --out run --reference 1700", "1850 to 1900"},
           {"reduce --out new", "no scanned corpus"},
           {"show run banc", "The nearest are bank"},
           {"show c bank", "has no results"},
           {"show run", "DIR WORD"},
           {"uses run bank --sense 7", "The senses are bank%"},
           {"identify bank 'No such word.' --model model", "does not have"},
           {"eval wsd a.toml a.toml", "a.toml, line 1"}}) {
    EXPECT_THAT(refusal("sensedrift " + command), AllOf(HasSubstr("error: "), HasSubstr(message)));
  }
  EXPECT_FALSE(fs::exists(scratch / "new"));
  EXPECT_EQ(read_file(scratch / "mine/tables/shares.tsv"), "mine");
  EXPECT_THAT(run("sensedrift run --out run"), Not(HasSubstr("Tagged")));
  EXPECT_EQ(tables("run"), expected);
}

TEST_F(Stages, EachHaveHelpWithAnExample) {
  for (const std::string command : {"", "run", "scan", "senses", "tag", "reduce", "read", "identify", "show", "uses",
                                    "fetch", "eval", "report", "plot", "submit", "status", "verify", "share"}) {
    EXPECT_THAT(succeed(".", "sensedrift " + command + " --help"),
                AllOf(HasSubstr("Example:\n"), HasSubstr("usage: sensedrift " + command)));
  }
}

TEST_F(Stages, RunFromAnInstalledCopyThatWasMoved) {
  run(
      fmt::format("cmake --install '{}' --prefix first && mv first second && ranks 2 second/bin/sensedrift run a.toml "
                  "--out installed",
                  build_folder().string()));
  run("sensedrift run a.toml --out run");
  EXPECT_EQ(tables("installed"), tables("run"));
  EXPECT_FALSE(fs::is_symlink(scratch / "second/share/sensedrift/inventory"));
  EXPECT_TRUE(fs::exists(scratch / "second/share/sensedrift/inventory/semcor/LICENSE"));
}

}  // namespace
}  // namespace sensedrift::testing
