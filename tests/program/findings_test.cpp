#include "program/study_fixture.hpp"

namespace sensedrift::testing {
namespace {

class Refitting : public TinyStudy {
 protected:
  Refitting() {
    write_corpus(18, 12);
    std::string table = "file,year,Genre,author\n";
    for (int document = 0; document < 18; ++document) {
      const int year = 1850 + document * 7 % 60;
      table += fmt::format("{0}_{1}.txt,{0},{2},\"{3}\"\n", year, document, document % 3 == 0 ? "=News" : "fiction",
                           document < 4 ? "Austen, Jane" : "anon");
    }
    scratch.write("m.csv", table);
    first = run("sensedrift run a.toml --metadata m.csv --out run");
  }

  [[nodiscard]] double uses(const std::string& table = "words.tsv", const std::string& part = "") const {
    double sum = 0;
    for (auto row : parse_table(read_file(scratch / "run/tables" / table))) {
      sum += row["part"] == part ? std::stod(row.at("uses")) : 0;
    }
    return sum;
  }

  std::string first;
};

TEST_F(Refitting, FiltersAndSplitsWithoutDecidingSensesAgain) {
  EXPECT_THAT(first, HasSubstr("The mix of \"genre\" is held constant"));
  const auto whole = tables("run");
  const double all = uses();
  const auto decided = fs::last_write_time(scratch / "run/tags.h5");
  run("sensedrift reduce --out run --split genre --fdr 10%");
  const double fiction = uses("split/words.tsv", "fiction");
  EXPECT_THAT(fiction, AllOf(::testing::Gt(0), ::testing::Lt(all)));
  EXPECT_EQ(fiction + uses("split/words.tsv", "'=News"), all);
  run("sensedrift reduce --out run --split none --where GENRE=Fiction");
  EXPECT_EQ(uses(), fiction);
  EXPECT_FALSE(fs::exists(scratch / "run/tables/split"));
  EXPECT_THAT(succeed(scratch.path(), "sensedrift uses run bank --limit 0"),
              AllOf(HasSubstr("_1.txt"), Not(HasSubstr("_3.txt"))));
  run("sensedrift reduce --out run --where 'author=Austen, Jane; genre!==news'");
  EXPECT_THAT(uses(), AllOf(::testing::Gt(0), ::testing::Lt(fiction / 3)));
  run("sensedrift reduce --out run --where none --min-confidence 0,6");
  EXPECT_THAT(uses(), AllOf(::testing::Gt(0), ::testing::Lt(all)));
  for (const auto& row : parse_table(succeed(scratch.path(), "sensedrift uses run bank --limit 0"))) {
    EXPECT_GE(std::stod(row.at("confidence")), 0.6);
  }
  run("sensedrift reduce --out run --min-confidence 0 --fdr 0.05 --threads 1");
  EXPECT_EQ(tables("run"), whole);
  EXPECT_EQ(fs::last_write_time(scratch / "run/tags.h5"), decided);
}

TEST_F(Refitting, NamesWhatIsWrongAndKeepsTheResults) {
  const auto whole = tables("run");
  for (const auto& [options, message] : {std::pair{"--where colour=red", "The columns are author, genre"},
                                         {"--where genre=poetry", "no document has the genre \"poetry\""},
                                         {"--where genre", "Write it like"},
                                         {"--where 'genre=fiction;genre!=fiction'", "leaves no document"},
                                         {"--split colour", "--split names the column"},
                                         {"--control colour", "--control names the column"},
                                         {"--fdr 5", "from 0 to 1"},
                                         {"--fdr 0", "above 0"},
                                         {"--focus 1700-1750", "is in no epoch"}}) {
    EXPECT_THAT(refusal(std::string{"sensedrift reduce --out run "} + options), HasSubstr(message));
  }
  run("sensedrift reduce --out run");
  EXPECT_EQ(tables("run"), whole);
}

TEST_F(Refitting, ScoresAnyTwoPeriods) {
  run("sensedrift reduce --out run --reference 1850-1879 --focus 1890..1900");
  const auto scores = parse_table(tables("run").at("scores.tsv")).at(0);
  EXPECT_EQ(scores.at("reference") + " " + scores.at("focus"), "1850..1870 1890..1900");
  run("sensedrift reduce --out run --periods a=1850-1879,b=1890-1909 --reference a --focus b --control none");
  const auto apd = parse_table(tables("run").at("scores.tsv")).at(0).at("apd");
  run("sensedrift reduce --out run --epoch-years 10 --reference 1850-1879 --focus 1890-1909");
  EXPECT_EQ(parse_table(tables("run").at("scores.tsv")).at(0).at("apd"), apd);
}

TEST_F(Refitting, ACheckedSampleMovesSharesAndLeavesCounts) {
  const auto shares = [&] { return parse_table(tables("run").at("shares.tsv")).at(0); };
  const auto before = shares();
  run(fmt::format(
      R"(sensedrift uses run bank --limit 60 | awk -F'\t' -v OFS='\t' 'NR > 1 {{ $10 = "{}" }} 1' > checked.tsv)",
      before.at("sense")));
  EXPECT_THAT(run("sensedrift reduce --out run --checked checked.tsv"), HasSubstr("60 checked uses"));
  EXPECT_EQ(shares().at("count"), before.at("count"));
  EXPECT_GT(std::stod(shares().at("fitted")), std::max(std::stod(before.at("fitted")), 0.6));
  scratch.write("checked.tsv", "word\tdocument\toffset\tright_sense\nbank\ta\t1\tnonsense\n");
  EXPECT_THAT(refusal("sensedrift reduce --out run"), HasSubstr("line 2"));
}

TEST_F(Refitting, MendsLostOrDamagedTags) {
  const auto whole = tables("run");
  for (const char* harm : {"rm run/tags.h5", "truncate -s 2000 run/tags.h5"}) {
    run(harm);
    EXPECT_THAT(refusal("sensedrift uses run bank"), HasSubstr("tags.h5"));
    run("sensedrift run --out run && sensedrift uses run bank");
    EXPECT_EQ(tables("run"), whole);
  }
}

TEST_F(TinyStudy, CountsWithGenresAndDocumentsAreControlledLikeACorpus) {
  std::string counts = "word,sense,pos,epoch,count,Genre\n";
  for (int year = 1900; year < 2000; year += 10) {
    counts += fmt::format("w,a,,{0},900,fic\nw,b,,{0},100,fic\n", year);
    if (year >= 1950) counts += fmt::format("w,a,,{0},300,news\nw,b,,{0},2700,NEWS\n", year);
  }
  scratch.write("counts.csv", counts);
  run("sensedrift reduce --counts counts.csv --out held; sensedrift reduce --counts counts.csv --out free --control "
      "none");
  EXPECT_THAT(parse_table(tables("held").at("changes.tsv")), IsEmpty());
  EXPECT_EQ(parse_table(tables("free").at("changes.tsv")).at(0).at("epoch"), "1950");
  EXPECT_EQ(parse_table(tables("free").at("forecasts.tsv")).at(0).at("epoch"), "2000");
  EXPECT_THAT(tables("free").at("summary.tsv"),
              AllOf(HasSubstr("changed words\t1\t1\n"), HasSubstr("semantic changes\t1\t1\n")));
  EXPECT_THAT(tables("free").at("epochs.tsv"), HasSubstr("1950\t\t\t1\t1\t0\n"));
  scratch.write("counts.csv",
                "word,sense,pos,epoch,count,document\nw,a,,1900,900,x\nw,a,,1900,900,y\nw,b,,1910,900,z\n");
  run("sensedrift reduce --counts counts.csv --out book");
  EXPECT_THAT(tables("book").at("words.tsv"), HasSubstr("undecidable"));
}

TEST_F(TinyStudy, ASemEvalPeriodIsManyDocuments) {
  run("mkdir -p s/corpus1/token && seq -f 'the bank of %g' 12000 > s/corpus1/token/ccoha1.txt");
  run("sensedrift scan a.toml --corpus s --out run");
  EXPECT_EQ(parse_table(read_file(scratch / "run/documents.tsv")).size(), 3);
}

TEST_F(TinyStudy, SaysWhyTwoFilesDecideNothing) {
  scratch.write("c/1850.txt", "The bank of the bank.");
  scratch.write("c/1950.txt", "The plants and the bank.");
  EXPECT_THAT(run("sensedrift run a.toml --out run"), HasSubstr("Each epoch is one document"));
}

TEST(Coha, HasTheChangeOfGay) {
  const auto counts = test_data("counts/coha-sense-counts.tsv.xz");
  if (counts.empty()) GTEST_SKIP() << "no SENSEDRIFT_TEST_DATA";
  const Scratch scratch;
  succeed(scratch.path(), "sensedrift reduce --out run --counts '" + counts.string() + "'");
  EXPECT_THAT(tables_of(scratch / "run").at("changes.tsv"),
              HasSubstr("\ngay\t1980\tgay_1_adjective_2\tgay_1_adjective_1\tsemantic"));
}

TEST(EvalChange, RanksADwugFolderAndAFinishedRun) {
  const std::array river{"We fished from the muddy WORD of the river.",
                         "The boat drifted to the far WORD of the stream.", "Reeds grow on the WORD of the lake."};
  const std::array money{"The WORD raised its rate of interest.", "She borrowed money from the WORD.",
                         "The WORD closed his savings account."};
  const Scratch scratch;
  for (const auto& [word, changed] : {std::pair{"bank", 12U}, {"shore", 6U}, {"edge", 0U}}) {
    std::string uses = "grouping\tcontext\tindexes_target_token\n";
    for (std::size_t use = 0; use < 24; ++use) {
      std::string sentence = (use >= 24 - changed ? money : river).at(use % 3);
      const auto place = sentence.find("WORD");
      sentence.replace(place, 4, word).insert(sentence.size() - 1, fmt::format(" by the bank in {}", 1900 + use));
      uses += fmt::format("{}\t“ {}\t{}:{}\n", use / 12, sentence, place + 2, place + 2 + std::strlen(word));
    }
    scratch.write(fmt::format("d/data/{}_nn/uses.csv", word), uses);
  }
  scratch.write("d/stats/opt/stats_groupings.csv", "lemma\tchange_graded\nbank_nn\t0.9\nshore_nn\t0.5\nedge_nn\t0\n");
  EXPECT_THAT(succeed(scratch.path(), "mkdir t; TMPDIR=t sensedrift eval change d --inventory none"),
              HasSubstr("spearman\t1.000\n"));
  EXPECT_TRUE(fs::is_empty(scratch / "t"));
  succeed(scratch.path(), "ranks 2 sensedrift eval change d --out run --inventory none");
  EXPECT_THAT(tables_of(scratch / "run").at("words.tsv"), HasSubstr("bank\tfitted\t24\t2\t"));
  for (const char* ratings : {"Ratings;\r\n\r\nWord;Mean\r\nBank;0,1\r\nshore;1,5\r\nedge;3\r\nother;2\r\n",
                              "bank_nn\t0.1\nshore_nn\t1.5\nedge_nn\t3\nother\t2\n"}) {
    scratch.write("ratings.csv", ratings);
    EXPECT_THAT(succeed(scratch.path(), "sensedrift eval change ratings.csv run"),
                AllOf(HasSubstr("spearman\t-1.000\n"), HasSubstr("words_without_a_score\t1\n")));
  }
}

TEST_F(TinyStudy, AListedWordThatTheCorpusHasAsALemmaIsNotTakenForAForm) {
  scratch.write("1900.conllu", "1\tdamp\tdamp\tNOUN\t_\t_\t_\t_\t_\t_\n");
  scratch.write("lemmas.tsv", "form\tlemma\ndamp\tdampe\n");
  run("sensedrift run --corpus 1900.conllu --model model --inventory none --lemmas lemmas.tsv --words damp --out run");
  EXPECT_THAT(tables("run").at("words.tsv"), HasSubstr("damp\tone epoch\t1\t"));
}

}  // namespace
}  // namespace sensedrift::testing
