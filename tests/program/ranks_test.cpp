#include "program/study_fixture.hpp"

namespace sensedrift::testing {
namespace {

using Ranks = TinyStudy;

TEST_F(Ranks, AndThreadsOfAnyNumberWriteTheSameTables) {
  write_corpus(30, 400);
  for (const std::string precision : {"auto", "fp32"}) {
    // Each with a cache of its own, so that the sense vectors are made anew too.
    const auto in = [&](const std::string& name, const std::string& launcher, const std::string& options) {
      run(fmt::format(
          "export SENSEDRIFT_CACHE=$PWD/cache-{0}; {1} sensedrift run a.toml --out {0}-{2} --precision {2} {3}", name,
          launcher, precision, options));
      return tables(fmt::format("{}-{}", name, precision));
    };
    const auto expected = in("alone", "", "--threads 1");
    EXPECT_GT(parse_table(expected.at("shares.tsv")).size(), 12);
    EXPECT_EQ(in("threads", "", "--threads 3"), expected);
    EXPECT_EQ(in("two", "ranks 2", ""), expected);
    EXPECT_EQ(in("three", "ranks 3", ""), expected);
  }
  std::set<fs::path> writers;
  for (const auto& block : blocks("three-auto")) writers.insert(block.parent_path().filename());
  EXPECT_THAT(writers, ElementsAre("rank-0000", "rank-0001", "rank-0002"));
}

// The simulated GPU takes the tagger's other way: batches of one shard, several leases at once, scores from kernels.
TEST_F(Ranks, OnASimulatedGpuGiveTheCpusCounts) {
  if (attempt("type tag_with").status != 0) GTEST_SKIP() << "no libtorch";
  write_corpus(8, 40);
  run("sensedrift run a.toml --out run --precision fp32");
  const auto on_cpu = tables("run");
  for (const std::string launcher : {"", "ranks 2"}) {
    EXPECT_THAT(
        run("rm -r run/blocks run/tables; " + launcher + " tag_with run simulated; sensedrift reduce --out run"),
        HasSubstr("cuda fp32"));
    EXPECT_EQ(tables("run").at("shares.tsv"), on_cpu.at("shares.tsv"));
  }
}

TEST_F(Ranks, ThatOutnumberTheShardsDoNotHang) {
  write_corpus(1, 20);
  const auto alone = succeed(scratch.path(), "sensedrift run a.toml --out same");
  const auto expected = tables("same");
  fs::remove_all(scratch / "same");
  EXPECT_EQ(succeed(scratch.path(), "ranks 4 sensedrift run a.toml --out same"), alone);
  EXPECT_EQ(tables("same"), expected);
}

TEST_F(Ranks, KilledHalfwayGoOnWhereTheyWere) {
  write_corpus(60, 1500);
  run("sensedrift run a.toml --out whole");
  // A shard that is a pipe blocks its reader for ever, so the kill always finds the work half done.
  run(R"(sensedrift senses a.toml --out killed
    block_shard killed
    sensedrift tag --out killed --threads 1 --save-every 1 & tagger=$!
    await_block killed
    kill -KILL $tagger; wait; restore_shard)");
  const auto kept = blocks("killed");
  ASSERT_THAT(kept, Not(IsEmpty()));
  const auto written = fs::last_write_time(kept.front());
  EXPECT_THAT(refusal("sensedrift reduce --out killed"), HasSubstr("are not tagged yet"));
  EXPECT_THAT(run("ranks 2 sensedrift run --out killed"), HasSubstr("Going on"));
  EXPECT_EQ(tables("killed"), tables("whole"));
  EXPECT_EQ(fs::last_write_time(kept.front()), written);
  EXPECT_THAT(files_under(scratch / "killed", ".incomplete"), IsEmpty());
}

TEST_F(Ranks, AllStopAtOneUnreadableDocument) {
  write_corpus(5, 20);
  scratch.write("c/1899_bad.txt", "caf\xE9");
  const auto message = refusal("ranks 3 sensedrift run a.toml --out run");
  EXPECT_THAT(message, HasSubstr("c/1899_bad.txt, line 1"));
  EXPECT_EQ(message.find("1899_bad"), message.rfind("1899_bad"));
}

TEST_F(Ranks, AllStopAtOneDamagedShardAndKeepTheirWork) {
  write_corpus(30, 400);
  run("sensedrift run a.toml --out whole && sensedrift senses a.toml --out run");
  const auto shard = files_under(scratch / "run/text", ".h5").at(20);
  fs::resize_file(shard, 100);
  EXPECT_THAT(refusal("ranks 3 sensedrift tag --out run"), HasSubstr(shard.string() + " is damaged"));
  EXPECT_THAT(run("sensedrift run --out run"), HasSubstr("Going on"));
  EXPECT_EQ(tables("run"), tables("whole"));
}

TEST_F(Ranks, ThatSlurmLeftUnconnectedAreRefused) {
  EXPECT_THAT(refusal("SLURM_STEP_NUM_TASKS=4 sensedrift run a.toml --out run"), HasSubstr("--mpi=pmix"));
}

}  // namespace
}  // namespace sensedrift::testing
