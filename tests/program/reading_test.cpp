#include <regex>

#include <nlohmann/json.hpp>

#include "program/study_fixture.hpp"
#include "sensedrift/base/strings.hpp"

namespace sensedrift::testing {
namespace {

/// Seeded sentences that no other seed has.
std::string prose(unsigned seed, int sentences) {
  std::mt19937 random{seed};
  std::string text;
  for (int sentence = 0; sentence < sentences; ++sentence) {
    text += sentence == 0 ? "The" : " The";
    for (auto length = 5 + random() % 15; length > 0; --length) {
      text += random() % 8 == 0 ? (random() % 2 == 0 ? " bank" : " plants") : fmt::format(" w{}", random() % 500);
    }
    text += " too.";
  }
  return text;
}

class Reading : public TinyStudy {
 protected:
  /// The documents with their words and repeated words.
  std::map<std::string, std::pair<int, int>> scanned(const std::string& options = "") {
    run("sensedrift scan a.toml --out run " + options);
    std::map<std::string, std::pair<int, int>> documents;
    for (const auto& row : parse_table(read_file(scratch / "run/documents.tsv"))) {
      documents[row.at("document")] = {std::stoi(row.at("words")), std::stoi(row.at("repeated_words"))};
    }
    return documents;
  }

  static int words_in(const std::string& text) { return static_cast<int>(split(text, " \n").size()); }

  void write_in_every_format(int year, const std::string& text, std::map<std::string, std::string>& files) const {
    std::string tokenised, rows, conllu, vertical, tagged;
    for (auto token : split(text, " ")) {
      const bool ends = token.ends_with('.');
      if (ends) token.remove_suffix(1);
      tokenised += fmt::format("{} {}", token, ends ? ". " : "");
      rows += fmt::format("{}\t\t\r\n{}", token, ends ? ".\t.\ty\r\n" : "");
      conllu += fmt::format("1\t{}\t_\t_\t_\t_\t_\t_\t_\t_\n{}", token, ends ? "2\t.\t_\t_\t_\t_\t_\t_\t_\t_\n\n" : "");
      vertical += fmt::format("{}\n{}", token, ends ? ".\n</s>\n<s>\n" : "");
      tagged += fmt::format("{}/x {}", token, ends ? "./w " : "");
    }
    files[fmt::format("text/{}.txt", year)] = text;
    files[fmt::format("listed/story{}.txt", year % 100)] = text;
    files["listed/dates.csv"] += fmt::format("file,year\nstory{},{}\n", year % 100, year);
    files[fmt::format("coha/fic_{}_1.txt", year)] = "@@1\r\n\n" + tokenised;
    files[fmt::format("wlp/fic_{}_1.txt", year)] = "@@1\t##\tfo\n" + rows;
    files["conllu/all.conllu"] += fmt::format("# newdoc\n# date = {}\n{}", year, conllu);
    files["vertical/all.vrt"] += fmt::format("<text year=\"{}\">\n<s>\n{}</s>\n</text>\n", year, vertical);
    files[fmt::format("word-tag/{}.txt", year)] = tagged;
    files["json/all.jsonl"] += nlohmann::json{{"year", year}, {"text", text}}.dump() + "\n";
    files["csv/all.csv"] += fmt::format("date;text\n1 June {};\"{}\"\n", year, text);
    files[fmt::format("semeval/corpus1/token/{}.txt", year)] =
        std::regex_replace(tokenised, std::regex{" \\. "}, " .\n");
    files[fmt::format("tei/{}.xml", year % 100)] = fmt::format(
        "<TEI><teiHeader><profileDesc><creation><date>{}</date></creation></profileDesc></teiHeader>"
        "<text><head>The bank</head><p>{}<note>bank</note></p></text></TEI>",
        year, text);
    files[fmt::format("hansard/{}.xml", year % 100)] = fmt::format(
        "<housecommons><date format='{}-01-02'/><p><member>Mr. Bank</member>: {}</p></housecommons>", year, text);
    files[fmt::format("parlparse/{}.xml", year % 100)] =
        fmt::format("<publicwhip><speech id='uk/debate/{}-01-02a.1'><p>{}</p></speech></publicwhip>", year, text);
  }
};

TEST_F(Reading, TheSameTextInEveryFormatGivesTheSameTables) {
  std::map<std::string, std::string> files;
  for (const int year : {1851, 1867, 1873, 1899}) {
    write_in_every_format(year, prose(static_cast<unsigned>(year), year == 1867 ? 3000 : 100), files);
  }
  for (const auto& [name, content] : files) scratch.write(name, content);
  run("sensedrift run a.toml --corpus text --out run-text");
  ASSERT_GT(std::stoi(parse_table(tables("run-text").at("words.tsv")).at(0).at("uses")),
            2200);  // so some are not sampled
  for (const std::string format :
       {"listed", "coha", "wlp", "conllu", "vertical", "json", "csv", "semeval", "tei", "hansard", "parlparse"}) {
    run(fmt::format("cmake -E tar czf {0}.tgz {0} && sensedrift run a.toml --corpus {0}.tgz --out run-{0}", format));
    EXPECT_EQ(tables_but_proposals("run-" + format), tables_but_proposals("run-text")) << format;
  }
  run("gzip -r word-tag && sensedrift run a.toml --corpus word-tag --format word-tag --out run-tags");
  EXPECT_EQ(tables_but_proposals("run-tags"), tables_but_proposals("run-text"));
}

TEST_F(Reading, ACorpusOwnLemmasAndTagsAreUsed) {
  scratch.write(
      "c/fic_1850_1.txt",
      "@@1\t##\tfo\nsaw\tsee\tvvd\nsaw\tsaw\tnn1\nsaw\tsaw\tnn1\nBank\tbank\tnp1\nbanke\tbank\tnn1\ncan\tcan\tvm\n");
  run("sensedrift run a.toml --out run --words saw,see,bank,can");
  std::map<std::string, std::string> counts;
  for (const auto& row : parse_table(tables("run").at("words.tsv"))) {
    counts[row.at("word")] = row.at("uses") + row.at("function_uses") + row.at("name_uses");
  }
  EXPECT_EQ(counts,
            (std::map<std::string, std::string>{{"bank", "101"}, {"can", "010"}, {"saw", "200"}, {"see", "100"}}));
  for (const auto& row : parse_table(tables("run").at("senses.tsv"))) {
    EXPECT_EQ(row.at("pos"), row.at("word") == "see" ? "verb" : "noun");
  }
}

TEST_F(Reading, AnArticleReprinted200TimesCountsOnceAtItsEarliestDate) {
  const auto article = prose(1, 12);
  for (int copy = 0; copy < 200; ++copy) {
    auto text = article;
    if (copy % 2 == 0) std::ranges::transform(text, text.begin(), [](char byte) { return byte == 'w' ? 'W' : byte; });
    if (copy % 3 == 0) text[text.find(' ', 100)] = '\n';
    scratch.write(fmt::format("c/{}_{}.txt", copy, copy == 77 ? 1850 : 1860 + copy % 50), text);
  }
  for (const auto& [name, counts] : scanned()) {
    EXPECT_EQ(counts.first, name == "77_1850.txt" ? words_in(article) : 0) << name;
  }
  run("sensedrift run --out run");
  for (const auto& row : parse_table(tables("run").at("shares.tsv"))) EXPECT_EQ(row.at("epoch"), "1850");
  for (const auto& [name, counts] : scanned("--repeats keep")) EXPECT_EQ(counts.first, words_in(article));
}

TEST_F(Reading, AReprintIsFoundInsideOtherTextAndThroughMisprints) {
  const auto article = prose(1, 100);
  scratch.write("c/1850.txt", article);
  scratch.write("c/1860.txt", prose(2, 50) + " " + article + " " + prose(3, 50));
  std::mt19937 random{4};
  auto scan = article;
  for (auto& byte : scan) byte = byte == 'w' && random() % 50 == 0 ? 'v' : byte;
  scratch.write("c/1870.txt", scan);
  const auto documents = scanned();
  EXPECT_EQ(documents.at("1850.txt").second, 0);
  EXPECT_EQ(documents.at("1860.txt").second, words_in(article));
  EXPECT_LT(documents.at("1870.txt").first, words_in(article) / 10);
}

TEST_F(Reading, BoilerplateCountsOnceButWhatIsBetweenAndSayingsStay) {
  const auto header = prose(1, 5);
  const std::string saying = "A penny in the bank is a penny that is earned.";
  std::map<std::string, int> own;
  for (unsigned copy = 0; copy < 20; ++copy) {
    const auto text =
        copy % 2 == 0 ? prose(10 + copy, 1) : prose(10 + copy, 4) + " " + saying + " " + prose(50 + copy, 4);
    scratch.write(fmt::format("c/{}.txt", 1850 + copy), fmt::format("{} {} All bank rights reserved.", header, text));
    own[fmt::format("{}.txt", 1850 + copy)] = words_in(text) + (copy == 0 ? words_in(header) + 4 : 0);
  }
  for (const auto& [name, counts] : scanned()) EXPECT_EQ(counts.first, own.at(name)) << name;
}

TEST_F(Reading, TheSummaryHasEpochsGenresAndTheTimeToTag) {
  scratch.write(
      "c/a.csv",
      "date,genre,text\n1851,news,The bank.\n1852,poem,The plant of it.\n1853,news,A 银 bank.\n1890,news,A bank.\n");
  scratch.write("c/.DS_Store", "");
  const auto out = succeed(scratch.path(), "sensedrift scan a.toml --out run | tr -s ' '");
  EXPECT_THAT(out,
              AllOf(HasSubstr("unknown pieces news poem\n1850 3 9 10.00% 2 / 5 1 / 4\n1860 no text up to 1880\n1890 1 "
                              "2 0.00% 1 / 2 -\n"),
                    HasSubstr("Left out 1 file: 1 hidden"), HasSubstr("Tagging will encode about 24 word pieces")));
  EXPECT_FALSE(fs::exists(scratch / "run/scratch"));
}

TEST_F(Reading, EpochsOfMonthsAndNamedPeriodsNeedNoNewTags) {
  scratch.write("c/a.jsonl", nlohmann::json{{"date", "2020-03-31"}, {"text", prose(1, 9)}}.dump() + "\n" +
                                 nlohmann::json{{"date", "2020-05-01"}, {"text", prose(2, 9)}}.dump());
  run("sensedrift run a.toml --out run && sensedrift reduce --out run --epoch-months 1");
  EXPECT_THAT(tables("run").at("epochs.tsv"),
              AllOf(HasSubstr("2020-03\t1\t"), HasSubstr("2020-04\t0\t"), HasSubstr("2020-05\t1\t")));
  run("sensedrift reduce --counts run/tables/shares.tsv --out counts");
  run("diff <(cut -f1-5,10 counts/tables/shares.tsv) <(cut -f1-5,10 run/tables/shares.tsv)");
  run("sensedrift reduce --out run --periods 'before=2020-01..2020-03,after=2020-04..2021' --reference after --focus "
      "before");
  EXPECT_THAT(tables("run").at("scores.tsv"), HasSubstr("\tafter\tbefore\t"));
  EXPECT_THAT(attempt("sensedrift uses run bank --epoch after").out,
              AllOf(HasSubstr("a.jsonl#2"), Not(HasSubstr("a.jsonl#1"))));
}

TEST_F(Reading, AnUnreadableFileCostsNoFinishedWork) {
  for (unsigned file = 0; file < 6; ++file) scratch.write(fmt::format("c/185{}.txt", file), prose(file, 36'000));
  scratch.write("c/1899.txt", "caf\xE9");
  EXPECT_THAT(refusal("ranks 2 sensedrift scan a.toml --out run"), HasSubstr("c/1899.txt, line 1"));
  // Were the first file read again, its bytes would be refused.
  run("touch -r c/1850.txt time && printf '\\xE9' | dd of=c/1850.txt conv=notrunc && touch -r time c/1850.txt");
  scratch.write("c/1899.txt", "café");
  EXPECT_EQ(scanned().size(), 7);
}

TEST_F(Reading, NewDocumentsMakeNewShards) {
  for (unsigned file = 0; file < 4; ++file) scratch.write(fmt::format("c/1850_{}.txt", 2 * file), prose(file, 1500));
  run("sensedrift run a.toml --out run");
  scratch.write("c/1850_1.txt", "A bank.");
  EXPECT_THAT(run("sensedrift run --out run"), HasSubstr("Tagged: 5 word pieces"));
}

}  // namespace
}  // namespace sensedrift::testing
