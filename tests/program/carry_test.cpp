#include <nlohmann/json.hpp>

#include "sensedrift/store/records.hpp"
#include "study_fixture.hpp"

namespace sensedrift::testing {
namespace {

class Carry : public TinyStudy {
 protected:
  [[nodiscard]] nlohmann::json record(const std::string& run) const {
    return nlohmann::json::parse(read_file(scratch / run / "logs/0001/record.json"));
  }
};

TEST_F(Carry, AFetchedFolderRunsElsewhereWithoutANetwork) {
  if (attempt("unshare -rn true").status != 0) GTEST_SKIP() << "no namespaces";
  write_corpus(6, 10);
  scratch.write("in/own.csv",
                "word,gloss,example\nx,a letter,The x of the alphabet.\nx,a cross,She drew an x on it.\n");
  scratch.write("in/dates.csv", "file,date,genre\n1850_0.txt,1899,news\n");
  scratch.write("in/words.txt", "x\n");
  // A hub's model, in a cache that the other machine lacks.
  run(R"(mkdir -p in/hub/models--tiny/{refs,snapshots}; mv model in/hub/models--tiny/snapshots/0; mv c a.toml in; cd in
    echo 0 >hub/models--tiny/refs/main; export HF_HUB_CACHE=$PWD/hub
    set -- a.toml --model tiny --inventory wordnet,own.csv --metadata dates.csv --words-file words.txt
    sensedrift run "$@" --out ../here && sensedrift fetch "$@" && mv a-offline ../carried && cd .. && rm -r in)");
  run(R"(SENSEDRIFT_CACHE=$PWD/cache unshare -rn sh -c '
    sensedrift run carried/sensedrift.toml && sensedrift verify carried/run --retag 2')");
  EXPECT_EQ(tables("carried/run"), tables("here"));
  EXPECT_EQ(record("carried/run").at("hashes"), record("here").at("hashes"));
  EXPECT_THAT(refusal("sensedrift fetch carried/sensedrift.toml --into here"), HasSubstr("here exists"));
}

TEST_F(Carry, TheRecordTellsInputsApart) {
  write_corpus(6, 10);
  run("sensedrift run a.toml --out first --seed 7; echo 'A bank!' >>c/1850_0.txt; sensedrift run a.toml --out text;"
      "echo >>model/config.json; sensedrift run a.toml --out model-run --inventory none");
  const auto first = record("first");
  EXPECT_EQ(first.at("settings").at("seed"), "7");
  EXPECT_EQ(first.at("settings").at("fdr"), "0.05");
  EXPECT_EQ(first.at("state"), "finished");
  EXPECT_EQ("sensedrift " + first.at("version").get<std::string>() + "\n", attempt("sensedrift --version").out);
  EXPECT_THAT(first.at("software").dump(), HasSubstr("libhdf5"));
  const auto changed = [&](const std::string& one, const std::string& other) {
    std::vector<std::string> names;
    for (const char* name : {"corpus", "inventory", "model"}) {
      if (record(one).at("hashes").at(name) != record(other).at("hashes").at(name)) names.emplace_back(name);
    }
    return names;
  };
  EXPECT_THAT(changed("first", "text"), ElementsAre("corpus"));
  EXPECT_THAT(changed("text", "model-run"), ElementsAre("inventory", "model"));
}

TEST_F(Carry, TaggingAgainFindsBlocksThatAreSoundButWrong) {
  write_corpus(6, 40);
  run("sensedrift run a.toml --out old && mv old run && mv model moved && (cd run/tables && sha256sum -c *.sha256)");
  auto block = store::read<Block>(blocks("run").front());
  EXPECT_THAT(succeed(scratch.path(), "sensedrift verify run --retag 6 --model moved"),
              HasSubstr(fmt::format("of {0} uses, {0} agree, and {0} have the same bits", block.uses.size())));
  EXPECT_THAT(refusal("sensedrift verify run --retag 1 --model moved --inventory none"), HasSubstr("not the one"));
  for (std::size_t row = 0; row < block.uses.size(); row += 20) block.uses[row].similarities.front() -= 4000;
  store::write(blocks("run").front(), block);
  EXPECT_THAT(refusal("sensedrift verify run --retag 6 --model moved"), HasSubstr("not what this model gives"));
}

TEST_F(Carry, ASharedRunHasNoSentenceAndStillWorks) {
  write_corpus(12, 200, "blorp");
  run("sensedrift run a.toml --out run --words blorp,bank,plant; cp c/1850_0.txt run/tables/notes.tsv;"
      "sensedrift share run public");
  // Every quoted use has its word in double brackets.
  EXPECT_THAT(attempt("grep -rlF '[[' --include='*.tsv' run").out,
              AllOf(HasSubstr("induced"), HasSubstr("new-senses")));
  EXPECT_THAT(attempt("grep -rlE '\\[\\[|(the|of|and|to|in) (the|of|and|to|in) (the|of|and|to|in) ' -I public").out,
              IsEmpty());
  EXPECT_FALSE(fs::exists(scratch / "public/text"));
  run("sensedrift reduce --out run --epoch-years 20; rm -r c model");
  EXPECT_THAT(succeed(scratch.path(), "sensedrift verify public"), HasSubstr("none of the corpus's text"));
  run("sensedrift reduce --out public --epoch-years 20 && sensedrift show public bank && sensedrift verify public");
  EXPECT_EQ(tables("public").at("shares.tsv"), tables("run").at("shares.tsv"));
}

TEST_F(Carry, ARunOfFormatOneOpensWhole) {
  run(fmt::format("tar -xf '{}/tests/data/format-1.tar.xz'; cp -r format-1 stored", source_folder().string()));
  run(R"(set -e; sensedrift verify format-1; sensedrift status format-1; sensedrift show format-1 bank
    sensedrift neighbours format-1 bank; rm format-1/{tags,results}.h5; sensedrift reduce --out format-1)");
  EXPECT_THAT(parse_table(succeed(scratch.path(), "sensedrift uses stored bank")), Not(IsEmpty()));
  const auto uses = [&](const std::string& run) {
    std::map<std::string, std::string> by_word;
    for (auto& row : parse_table(tables(run).at("words.tsv"))) by_word[row["word"]] = row["uses"];
    return by_word;
  };
  EXPECT_EQ(uses("format-1"), uses("stored"));
}

}  // namespace
}  // namespace sensedrift::testing
