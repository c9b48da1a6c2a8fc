// Compares with Hugging Face's libraries, NumPy and h5py, through reference.py.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sensedrift/base/installation.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/fetch/hub.hpp"
#include "sensedrift/senses/embedder.hpp"
#include "support/support.hpp"
#include "support/tiny_model.hpp"

namespace sensedrift::testing {
namespace {

using nlohmann::json;

const std::vector<std::string> hard_sentences{
    "Hyūga, ſervice, cafe\u0301 and café, １８５０ and İstanbul's ΟΔΟΣ.",
    "a\u200Bb so\u00ADft 😀bank \uFFFD \x01 x\u00A0y\u2028z", "कुल कल क़ क़ 现代化 한국어 «x» $5+3=8 ^_^ …",
    "[SEP] x[MASK]y [sep] " + std::string(101, 'a') + " " + std::string(100, 'b')};

class Reference : public ::testing::Test {
 protected:
  void SetUp() override {
    if (python.empty()) GTEST_SKIP() << "no SENSEDRIFT_TEST_PYTHON";
  }

  json ask(const std::string& question, const json& input) {
    scratch.write("input.json", input.dump());
    return json::parse(succeed(scratch.path(), fmt::format("'{}' '{}/tests/reference/reference.py' {} < input.json",
                                                           python, source_folder().string(), question)));
  }

  std::vector<std::string> sentences_of(const fs::path& corpus) {
    std::vector<std::string> sentences;
    for (auto& row : parse_table(succeed(scratch.path(), "sensedrift read '" + corpus.string() + "'"))) {
      sentences.push_back(std::move(row.at("sentence")));
    }
    return sentences;
  }

  void expect_same_pieces(const fs::path& model, const std::vector<std::string>& sentences) {
    const auto expected = ask("pieces", {{"model", model}, {"sentences", sentences}});
    const pieces::Tokenizer tokenizer{model / "tokenizer.json"};
    ASSERT_EQ(expected.size(), sentences.size());
    for (std::size_t index = 0; index < sentences.size(); ++index) {
      std::vector<std::int32_t> ids;
      for (const auto& piece : tokenizer.tokenize(sentences[index])) ids.push_back(piece.id);
      ASSERT_EQ(json(ids), expected[index]) << sentences[index];
    }
  }

  std::string python = environment_variable("SENSEDRIFT_TEST_PYTHON").value_or("");
  fs::path addresses = build_folder() / "sotu";
  Scratch scratch;
};

TEST_F(Reference, PiecesOfEverySentenceOfTheAddresses) {
  const auto sentences = sentences_of(addresses);
  EXPECT_GT(sentences.size(), 60'000);
  expect_same_pieces(real_model(), sentences);
}

TEST_F(Reference, PiecesOfHardSentencesCasedAndUncased) {
  expect_same_pieces(real_model(), hard_sentences);
  auto cased = json::parse(read_file(real_model() / "tokenizer.json"));
  cased["normalizer"]["lowercase"] = false;
  scratch.write("tokenizer.json", cased.dump());
  expect_same_pieces(scratch.path(), hard_sentences);
}

TEST_F(Reference, PiecesOfOtherCorpora) {
  if (test_data("").empty()) GTEST_SKIP() << "no SENSEDRIFT_TEST_DATA";
  for (const char* corpus : {"corpora/sotu.tar.xz", "corpora/zh-work-reports.tar.xz"}) {
    expect_same_pieces(real_model(), sentences_of(test_data(corpus)));
  }
}

TEST_F(Reference, VectorsOfEveryWordOfASample) {
  auto sentences = hard_sentences;
  const auto all = sentences_of(addresses);
  for (std::size_t index = 0; index < all.size(); index += all.size() / 40) sentences.push_back(all[index]);
  std::vector<senses::Context> contexts;
  for (const auto& sentence : sentences) {
    auto& context = contexts.emplace_back(sentence);
    for (const auto word : split(sentence, " ")) {
      const auto begin = static_cast<std::uint32_t>(word.data() - sentence.data());
      context.targets.push_back({begin, begin + static_cast<std::uint32_t>(word.size())});
    }
  }
  for (const encoder::Layers layers : {encoder::Layers{8, 10}, {12, 12}}) {
    const auto expected =
        ask("vectors", {{"model", real_model()}, {"sentences", sentences}, {"layers", {layers.first, layers.last}}})
            .get<std::vector<float>>();
    const auto lowest = [&](config::Precision precision) {
      std::vector<float> ours;
      for (const auto& vector :
           senses::Embedder{{real_model(), layers, config::Device::cpu, precision, 2}}.embed(contexts)) {
        ours.insert(ours.end(), vector.begin(), vector.end());
      }
      const double cosine = lowest_cosine(ours, expected, 768);
      fmt::print("layers {} to {}, {}: lowest cosine {:.9f} of {} words\n", layers.first, layers.last,
                 name_of(precision), cosine, ours.size() / 768);
      return cosine;
    };
    EXPECT_GE(lowest(config::Precision::fp32), 0.9999);
    EXPECT_GE(lowest(config::Precision::int8), 0.9);
  }
}

TEST_F(Reference, CohaCountsGiveThePapersRulesFigures) {
  const auto counts = test_data("counts/coha-sense-counts.tsv.xz");
  if (counts.empty()) GTEST_SKIP() << "no SENSEDRIFT_TEST_DATA";
  succeed(scratch.path(), "sensedrift reduce --method paper --out run --counts '" + counts.string() + "'");
  const auto tables = tables_of(scratch / "run");
  std::set<std::string> changed;
  json changes = json::array();
  int semantic = 0;
  for (const auto& row : parse_table(tables.at("changes.tsv"))) {
    changed.insert(row.at("word"));
    changes.push_back({row.at("word"), std::stoi(row.at("epoch")), row.at("old_sense"), row.at("new_sense")});
    semantic += row.at("kind") == "semantic" ? 1 : 0;
  }
  EXPECT_EQ(parse_table(tables.at("words.tsv")).size(), 3195);
  EXPECT_EQ(changed.size(), 1326);
  EXPECT_EQ(semantic, 1424);
  EXPECT_EQ(changes, ask("changes", counts));
}

TEST_F(Reference, RunFolderOpensInH5py) {
  write_tiny_model(scratch / "model");
  scratch.write("c/1850_é.txt", "A bank. Two banks.");
  succeed(scratch.path(), "sensedrift run --corpus c --out run --model model --words bank");
  const auto files = ask("files", scratch / "run");
  EXPECT_EQ(files.at("catalog").at("documents/name"), json{"1850_é.txt"});
  EXPECT_EQ(files.at("block").at("uses/offset"), (json{2, 12}));
  EXPECT_EQ(files.at("block").at("vectors").at(1).size(), tiny_width);
  EXPECT_EQ(files.at("results").at("words/uses"), json{2.0});
}

}  // namespace
}  // namespace sensedrift::testing
