#include <fmt/ranges.h>

#include "program/study_fixture.hpp"

namespace sensedrift::testing {
namespace {

constexpr int ring = 150;

/// Words lie on a ring, and a sentence has some that are near each other. From 1900 on, "bank" and "plant" have
/// changed places.
class Spaces : public TinyStudy {
 protected:
  Spaces() {
    scratch.write("s.toml", "corpus = 'c'\nepoch-years = 50\ndimensions = 32\nsubsample = 0\npasses = 3\n");
    for (const int year : {1850, 1870, 1890, 1900, 1920, 1940}) {
      std::string text;
      for (const auto& sentence : sentences(year)) text += sentence + "\n";
      scratch.write(fmt::format("c/{}.txt", year), text);
    }
  }

  static std::string word_at(int place, int year = 1850) {
    place = (place + ring) % ring;
    if (place == 10 || place == 85) return (place == 10) == (year < 1900) ? "bank" : "plant";
    return fmt::format("w{}{}", static_cast<char>('a' + place / 20), static_cast<char>('a' + place % 20));
  }

  static std::vector<std::string> sentences(int year, int length = 10) {
    std::mt19937 random{static_cast<unsigned>(year)};
    std::vector<std::string> all(2500);
    for (auto& sentence : all) {
      const auto centre = static_cast<int>(random() % ring);
      for (int word = 0; word < length; ++word) {
        sentence += (word == 0 ? "" : " ") + word_at(centre + static_cast<int>(random() % 7) - 3, year);
      }
    }
    return all;
  }

  [[nodiscard]] std::string out(const std::string& command) const { return succeed(scratch.path(), command); }

  [[nodiscard]] std::vector<std::string> changed(const std::string& folder) const {
    std::vector<std::string> words;
    for (const auto& row : parse_table(tables(folder).at("drift.tsv"))) {
      if (row.at("verdict") == "changed") words.push_back(row.at("word"));
    }
    return words;
  }

  [[nodiscard]] std::vector<std::string> highest(const std::string& folder, std::size_t count) const {
    auto rows = parse_table(tables(folder).at("drift.tsv"));
    std::ranges::sort(rows, std::greater{}, [](const TableRow& row) { return std::stod(row.at("score")); });
    std::vector<std::string> words(count);
    for (std::size_t rank = 0; rank < count; ++rank) words[rank] = rows.at(rank).at("word");
    std::ranges::sort(words);
    return words;
  }

  /// The words of `neighbours --as tsv`, by epoch and relation.
  [[nodiscard]] std::map<std::string, std::vector<std::string>> neighbours(const std::string& arguments) const {
    std::map<std::string, std::vector<std::string>> found;
    for (const auto& row : parse_table(out("sensedrift neighbours --as tsv " + arguments))) {
      found[row.at("epoch") + " " + row.at("relation")].push_back(row.at("word"));
    }
    return found;
  }

  static auto around(int place) { return ::testing::UnorderedElementsAre(word_at(place - 1), word_at(place + 1)); }
};

TEST_F(Spaces, FindAPlantedChangeWithNoModel) {
  run("export HF_HOME=$PWD/hub HF_HUB_CACHE=$PWD/hub HF_HUB_OFFLINE=1; sensedrift embed s.toml --out run");
  EXPECT_THAT(refusal("sensedrift neighbours run bank"), HasSubstr("no aligned spaces"));
  EXPECT_THAT(out("rm -r c run/text; sensedrift align --out run"),
              AllOf(HasSubstr("2 of 150 words"), HasSubstr("held-out")));
  EXPECT_THAT(changed("run"), ElementsAre("bank", "plant"));
  EXPECT_THAT(tables("run").at("drift.tsv"), StartsWith("word\tfrom_epoch\tto_epoch\tdistance\tscore\t"));
  EXPECT_THAT(tables("run").at("anchors.tsv"), Not(HasSubstr("bank")));

  auto found = neighbours("run BANK --count 2");
  EXPECT_THAT(found["1850 near"], around(10));
  EXPECT_THAT(found["1850 went"], around(10));
  EXPECT_THAT(found["1900 came"], around(85));
  EXPECT_THAT(neighbours("run bank --count 3")["1850 in its place"], Contains("plant"));
  EXPECT_THAT(neighbours("run " + word_at(40) + " --count 2")["1900 came"], IsEmpty());
  std::vector<double> along;
  for (const auto& row : parse_table(
           out(fmt::format("sensedrift neighbours run bank --as tsv --axis {}:{}", word_at(11), word_at(86))))) {
    if (row.at("relation") == "axis") along.push_back(std::stod(row.at("value")));
  }
  EXPECT_THAT(along, ElementsAre(::testing::Lt(-2), ::testing::Gt(2)));
  EXPECT_THAT(refusal("sensedrift neighbours run banc"), HasSubstr("like it are bank"));
  EXPECT_THAT(refusal("sensedrift neighbours run bank --to 1990"), HasSubstr("1850 to 1900"));
  EXPECT_THAT(refusal("sensedrift neighbours run bank --axis good"), HasSubstr("two ends"));
}

TEST_F(Spaces, AreTheSameOnAnyRanksAndThreadsAndAfterAKill) {
  const std::string embed = "sensedrift align s.toml --epoch-years 30 --dimensions 100 --passes 1 --out ";
  run(embed + "one --threads 1");
  run(embed + "threads --threads 9");
  run("ranks 3 " + embed + "ranks");
  // A shard that is a pipe blocks its reader for ever. That of the smallest epoch is read last.
  run("cp -r one killed; rm -r killed/{spaces*,tables,alignment.h5}; last=$(ls killed/text/1850/*); mv $last kept.h5; "
      "mkfifo $last\n" +
      embed + R"(killed & job=$!
      for _ in $(seq 600); do [[ $(ls killed/spaces/*.h5 2>/dev/null | wc -l) == 2 ]] && break; sleep 0.1; done
      kill -KILL $job; wait; mv kept.h5 $last)");
  EXPECT_THAT(run("ranks 2 sensedrift align --out killed"), HasSubstr("Spaces: 2 epochs"));
  EXPECT_THAT(files_under(scratch / "killed", ".incomplete"), IsEmpty());
  run("sensedrift export one one/v");
  for (const char* other : {"threads", "ranks", "killed"}) {
    EXPECT_EQ(tables(other), tables("one")) << other;
    run(fmt::format("sensedrift export {0} {0}/v && diff -rq one/v {0}/v", other));
  }
}

TEST_F(Spaces, TrainOnlyWhatIsNewOrDamaged) {
  run("sensedrift align s.toml --out run");
  const auto expected = tables("run");
  EXPECT_EQ(run("sensedrift align s.toml --out run"), "");
  const auto space = files_under(scratch / "run/spaces", ".h5").front();
  fs::resize_file(space, fs::file_size(space) / 2);
  EXPECT_THAT(refusal("rm run/alignment.h5; sensedrift align --out run"), HasSubstr("is damaged"));
  EXPECT_THAT(run("sensedrift align --out run"), HasSubstr("Spaces: 1 epoch"));
  EXPECT_EQ(tables("run"), expected);

  EXPECT_THAT(refusal("sensedrift align --out run --min-count 100000"), HasSubstr("--min-count"));
  EXPECT_EQ(run("sensedrift align --out run"), "");
  EXPECT_THAT(refusal("sensedrift embed --out run --seed 2 && sensedrift neighbours run bank"),
              HasSubstr("since they were aligned"));
  EXPECT_THAT(run("sensedrift align --out run --reference 1850..1900"), HasSubstr("overlap"));

  const auto few = sentences(1950);
  scratch.write("c/1950.txt", fmt::format("{}", fmt::join(few.begin(), few.begin() + 20, "\n")));
  scratch.write("c/2000.txt", "Far too short.");
  EXPECT_THAT(run("sensedrift align s.toml --out run --min-count 2"),
              HasSubstr("for a space, or too few in common with the others: 2000"));
  const auto spaces = parse_table(tables("run").at("spaces.tsv"));
  ASSERT_EQ(spaces.size(), 3);
  EXPECT_EQ(spaces[1].at("status") + ", " + spaces[2].at("status"), "usable, too small");
  std::set<std::string> verdicts;
  for (const auto& row : parse_table(tables("run").at("drift.tsv"))) {
    if (row.at("word") != "bank" && row.at("word") != "plant") {
      verdicts.insert(row.at("from_epoch") + row.at("to_epoch") + row.at("verdict"));
    }
  }
  EXPECT_THAT(verdicts, ElementsAre("18501900noise", "18501950undecidable", "19001950undecidable"));
  EXPECT_THAT(refusal("sensedrift embed --corpus c/2000.txt --out short"), HasSubstr("no epoch has ten words"));
}

TEST_F(Spaces, OfEveryKindFindTheChange) {
  for (const char* options : {"--vectors cbow", "--seeds 2", "--map orthogonal", "--map affine", "--units lemmas",
                              "--start previous --clusters 10"}) {
    run(fmt::format("sensedrift align s.toml --out run {}", options));
    EXPECT_THAT(highest("run", 2), ElementsAre("bank", "plant")) << options;
    EXPECT_THAT(changed("run"), AllOf(Contains("bank"), Contains("plant"), ::testing::SizeIs(::testing::Le(7))))
        << options;
  }
  const auto members = parse_table(tables("run").at("centroids.tsv"));
  std::map<std::string, std::string> cluster_of;
  for (const auto& row : members) cluster_of[row.at("word") + row.at("epoch")] = row.at("cluster");
  EXPECT_EQ(members.size(), 2 * ring);
  EXPECT_THAT((std::array{cluster_of[word_at(84) + "1900"], cluster_of[word_at(86) + "1900"]}),
              Contains(cluster_of["bank1900"]));

  // Plain counts change for the words around those two as well.
  run("sensedrift align s.toml --out run --vectors cooccurrence --dimensions 200");
  EXPECT_THAT(highest("run", 2), ElementsAre("bank", "plant"));

  scratch.write("anchors.csv", fmt::format("Word;note\n{};x\n{};y\nabsent;z\n", word_at(20), word_at(70)));
  EXPECT_THAT(refusal("sensedrift align s.toml --out run --anchors anchors.csv"), HasSubstr("fewer than three"));
  run(fmt::format("echo '{};x' >> anchors.csv; sensedrift align s.toml --out run --anchors anchors.csv", word_at(120)));
  EXPECT_EQ(parse_table(tables("run").at("anchors.tsv")).size(), 3);
  EXPECT_FALSE(tables("run").contains("centroids.tsv"));
}

TEST_F(Spaces, OfLemmasJoinTheirForms) {
  const auto uses = [&] {
    std::map<std::string, int> found;
    for (const auto& row : parse_table(tables("run").at("drift.tsv"))) {
      found[row.at("word")] = std::stoi(row.at("from_uses"));
    }
    return found;
  };
  run("sed -i '1~2s/plant/plants/g' c/*; sensedrift align s.toml --out run");
  const auto of_words = uses();
  run("sensedrift align --out run --units lemmas");
  EXPECT_EQ(uses().at("plant"), of_words.at("plant") + of_words.at("plants"));
  EXPECT_FALSE(uses().contains("plants"));
}

TEST_F(Spaces, GoOutAndComeBackIn) {
  run("sensedrift align s.toml --out run && sensedrift export run text --frame own && sensedrift export run binary "
      "--frame own --as binary");
  run("gzip text/1900.txt; sensedrift align --spaces text --out first && sensedrift run --spaces binary --out second");
  EXPECT_EQ(tables("first"), tables("second"));
  EXPECT_THAT(changed("first"), ElementsAre("bank", "plant"));
  EXPECT_THAT(neighbours("first plant --count 2")["1900 near"], around(10));
  EXPECT_THAT(refusal("sensedrift export run text"), HasSubstr("1850.txt exists"));
  EXPECT_THAT(refusal("cp binary/1850.bin text; sensedrift align --spaces text --out first"),
              HasSubstr("of the same time"));
  EXPECT_THAT(refusal("echo 'a 1 2' > binary/1950.txt; sensedrift align --spaces binary --out second"),
              HasSubstr("dimensions"));

  // Aligned files need no map.
  run("sensedrift export run aligned && sensedrift align --spaces aligned --map none --out third");
  const auto ours = parse_table(tables("run").at("drift.tsv")), theirs = parse_table(tables("third").at("drift.tsv"));
  ASSERT_EQ(ours.size(), theirs.size());
  for (std::size_t row = 0; row < ours.size(); ++row) EXPECT_EQ(ours[row].at("distance"), theirs[row].at("distance"));
}

TEST_F(Spaces, ComeFromNgramsByTheirCounts) {
  std::map<std::string, std::map<int, int>> counts;
  for (const int year : {1850, 1900}) {
    for (const auto& ngram : sentences(year, 5)) counts[ngram][year] += 12;
    // Many more lines say that nothing changed, but they weigh little.
    for (const auto& ngram : sentences(year - 100, 5)) counts[ngram][year] += 1;
  }
  std::string by_line, by_year;
  for (const auto& [ngram, years] : counts) {
    by_line += ngram;
    for (const auto& [year, count] : years) {
      by_line += fmt::format("\t{},{},1", year, count);
      by_year += fmt::format("{0}\t{1}\t{2}\t1\n{0}_NOUN\t{1}\t{2}\t1\n", ngram, year, count);
    }
    by_line += '\n';
  }
  scratch.write("v3/5-00000-of-00001", by_line);
  scratch.write("v3/totalcounts-5", " \t1850,1,1,1");
  scratch.write("all", by_year);
  run("mkdir v2; split -n l/3 all v2/googlebooks-eng-all-5gram-20120701-; gzip v2/*");
  run("sensedrift run s.toml --corpus v3 --out third && ranks 2 sensedrift align s.toml --corpus v2 --out second");
  EXPECT_EQ(tables("second"), tables("third"));
  EXPECT_EQ(parse_table(tables("third").at("spaces.tsv")).at(0).at("words"), std::to_string(2500 * 13 * 5));
  EXPECT_THAT(highest("third", 2), ElementsAre("bank", "plant"));
  EXPECT_THAT(refusal("sensedrift scan a.toml --corpus v3 --out scanned"), HasSubstr("n-grams"));

  scratch.write("many/5-00000-of-00001", "a b c d e\t1850,3000000000,1\nf g h i j\t1850,1000000000,1\n");
  run("sensedrift align --corpus many --out sampled --ngram-words 1 --passes 1 --dimensions 4");
  EXPECT_THAT(out("sensedrift neighbours sampled a; sensedrift neighbours sampled f"),
              AllOf(HasSubstr(" 150,000 "), HasSubstr(" 50,000 ")));
}

TEST_F(Spaces, ShowBesideTheTaggersScores) {
  const auto scores = [&] {
    std::map<std::string, std::string> found;
    for (const auto& row : parse_table(tables("run").at("scores.tsv"))) found[row.at("word")] = row.at("agreement");
    return found;
  };
  run("sensedrift run s.toml --model model --words bank,plant --max-uses 200 --out run");
  const auto expected = tables("run");
  EXPECT_THAT(scores().at("bank"), ::testing::AnyOf("spaces", "both"));
  run("sensedrift reduce --out run --epoch-years 20");
  EXPECT_EQ(scores().at("bank"), "");
  run("sensedrift reduce --out run --epoch-years 50");
  EXPECT_EQ(tables("run"), expected);
  run("sensedrift run --out run --vectors none");
  EXPECT_EQ(scores().at("bank"), "");
  EXPECT_FALSE(tables("run").contains("drift.tsv"));
}

TEST_F(Spaces, FindAChangePlantedInHindi) {
  const auto stories = test_data("corpora/hi-premchand.tar.xz");
  if (stories.empty()) GTEST_SKIP() << "no SENSEDRIFT_TEST_DATA";
  // In every second story, "water" and "money" change places.
  run("tar -xf '" + stories.string() + R"(' && mkdir hi && number=0 && for story in premchand/*; do
      if ((++number % 2)); then cp "$story" hi/1900_a$((number)).txt
      else sed 's/पानी/@/g; s/रुपये/पानी/g; s/@/रुपये/g' "$story" > hi/1930_a$((number)).txt; fi
    done; sensedrift align --corpus hi --language hi --out run)");
  EXPECT_GT(parse_table(tables("run").at("drift.tsv")).size(), 3000);
  EXPECT_THAT(highest("run", 20), AllOf(Contains("पानी"), Contains("रुपये")));
}

}  // namespace
}  // namespace sensedrift::testing
