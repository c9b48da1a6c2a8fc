#include <random>

#include "sensedrift/pipeline/fit.hpp"
#include "sensedrift/store/tables.hpp"
#include "support/support.hpp"

namespace sensedrift::testing {
namespace {

/// Three shards of three words with two senses each.
class Store : public ::testing::Test {
 protected:
  Store() {
    plan.shards = {{11, 1850, 1, 0, 1}, {12, 1860, 1, 1, 1}, {13, 1870, 1, 2, 1}};
    catalog.shards = plan.shards;
    for (const auto& shard : plan.shards) {
      catalog.documents.push_back({"", day_of(shard.year), day_of(shard.year), 1});
      catalog.sections.push_back({0, shard.first_section});
    }
    plan.targets = {"a", "b", "c"};
    plan.versions.resize(3);
    table.calibration.mean.resize(32);
    for (const auto& target : plan.targets) {
      for (const char* key : {"1", "2"}) table.all.senses.push_back({target + key, target, Pos::noun});
    }
    table.all.vectors.resize(table.all.senses.size() * table.width());
  }

  /// With `uses` uses of each target; the same ones for the same shard and target.
  static Block block_of(std::uint64_t shard, const std::vector<std::string>& targets, std::uint32_t uses) {
    Block block{
        {0, "cpu", {shard}, targets, std::vector(targets.size(), uses), std::vector<std::uint64_t>(targets.size())},
        {},
        {},
        {}};
    for (std::uint32_t target = 0; target < targets.size(); ++target) {
      std::mt19937 random{shard * static_cast<unsigned char>(targets[target].front())};
      for (std::uint32_t word = 0; word < uses; ++word) {
        Use use{.word = word, .target = target, .pos = Pos::noun, .weight = 2};
        use.candidates.fill(no_sense);
        use.candidates[0] = static_cast<std::uint16_t>(random() % 2);
        block.samples.push_back({static_cast<std::uint32_t>(block.uses.size()), 0.3F, 1});
        std::generate_n(std::back_inserter(block.vectors), 32, [&] { return static_cast<std::int8_t>(random()); });
        block.uses.push_back(use);
      }
    }
    return block;
  }

  std::map<std::string, std::string> merged(const std::string& name, std::uint64_t most_in_memory) {
    const auto survey = store::survey_blocks(scratch / name, 0, plan);
    EXPECT_EQ(survey.finished_shards(), 3);
    const pipeline::Merge merge{plan, table, survey, catalog, most_in_memory, {}, {}, most_in_memory < 100 ? 3 : 1};
    const auto file = scratch / (name + ".h5");
    ranks::World world;
    const ranks::Crew crew{world, merge.threads, scratch / name / "scratch/reduce"};
    merge_uses(merge, crew, file, 0);
    const auto tags = store::read<Tags>(file);
    const auto settings = settings_with({});
    trends::Findings findings{frames_of(catalog, trends::timeline_of(catalog, settings), settings).front(), settings};
    fit_words(merge, crew, tags, file, {&findings, 1});
    const auto results = std::move(findings).conclude();
    EXPECT_EQ(results.words.at(1).uses, 2 * 3 * 2000);
    EXPECT_GT(results.words.at(1).apd, 0.9);
    const auto uses = store::read_uses(file, 0, tags.words[1], tags.words[1], store::Places::needed);
    EXPECT_EQ(uses.size(), 3 * 2000);
    EXPECT_EQ(uses.at(2001).word, 1);
    store::write_tables(scratch / name / "tables", results);
    return tables_of(scratch / name);
  }

  Scratch scratch;
  Catalog catalog;
  Plan plan;
  SenseTable table;
};

TEST_F(Store, MergesToTheSameTablesHoweverTheWorkWasDivided) {
  store::BlockWriter whole{scratch / "whole", 0, std::chrono::hours{1}};
  store::BlockWriter parts{scratch / "parts", 5, std::chrono::hours{1}};
  for (const std::uint64_t shard : {11U, 12U, 13U}) whole.add(block_of(shard, {"a", "b", "c"}, 2000));
  for (const std::uint64_t shard : {13U, 99U, 11U, 12U}) {
    parts.add(block_of(shard, {"b"}, 2000));
    parts.add(block_of(shard, {"a", "c", "dropped"}, 2000));
  }
  whole.flush();
  parts.flush();
  EXPECT_EQ(files_under(scratch / "whole", ".h5").size(), 1);
  EXPECT_EQ(merged("whole", 1'000'000), merged("parts", 10));
}

TEST_F(Store, SurveyTellsMissingDoubledForeignAndDamagedBlocks) {
  auto foreign = block_of(13, plan.targets, 1);
  foreign.coverage.made_from = 1;
  store::write(scratch / "1.h5", block_of(11, plan.targets, 1));
  store::write(scratch / "2.h5", block_of(11, {"b"}, 1));
  store::write(scratch / "3.h5", foreign);
  store::write(scratch / "4.h5", block_of(12, plan.targets, 1));
  fs::resize_file(scratch / "4.h5", fs::file_size(scratch / "4.h5") - 1);
  const auto survey = store::survey_blocks(scratch.path(), 0, plan);
  EXPECT_EQ(survey.finished_shards(), 1);
  std::vector<std::string> reasons(survey.unusable.size());
  std::ranges::transform(survey.unusable, reasons.begin(), &store::UnusableBlock::reason);
  EXPECT_THAT(reasons, ElementsAre(HasSubstr("doubles"), HasSubstr("another model"), HasSubstr("damaged")));
}

TEST_F(Store, NeverReadsAFlippedBitAsData) {
  const auto block = block_of(11, plan.targets, 300);
  store::write(scratch / "block.h5", block);
  const auto bytes = read_file(scratch / "block.h5");
  std::mt19937 random{9};
  int caught = 0;
  for (int trial = 0; trial < 200; ++trial) {
    auto damaged = bytes;
    auto& byte = damaged[random() % damaged.size()];
    byte = static_cast<char>(byte ^ (1 << random() % 8));
    const auto read = store::read_if_sound<Block>(scratch.write("damaged.h5", damaged));
    if (!read) {
      ++caught;
      continue;
    }
    EXPECT_EQ(read->vectors, block.vectors);
    EXPECT_EQ(read->coverage.targets, block.coverage.targets);
    EXPECT_TRUE(std::ranges::equal(read->uses, block.uses, {}, &Use::candidates, &Use::candidates));
  }
  EXPECT_GT(caught, 100);
}

TEST_F(Store, LeavesNoFileUntilItIsWholeAndRefusesAnotherKind) {
  {
    store::Writer unfinished{scratch / "plan.h5", "plan"};
    EXPECT_FALSE(fs::exists(scratch / "plan.h5"));
  }
  EXPECT_TRUE(fs::is_empty(scratch.path()));
  store::write(scratch / "plan.h5", plan);
  EXPECT_EQ(store::read<Plan>(scratch / "plan.h5").targets, plan.targets);
  EXPECT_THAT(input_error([&] { store::read<Block>(scratch / "plan.h5"); }), HasSubstr("holds plan, not block"));
}

}  // namespace
}  // namespace sensedrift::testing
