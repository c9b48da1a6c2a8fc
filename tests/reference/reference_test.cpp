// Compares with Hugging Face's libraries, NumPy and h5py, through reference.py.
#include <ranges>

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
    "It's  a <mask>,\tthey'll 've <s>12.5%! ",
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

  std::vector<std::string> sentences_of(const fs::path& corpus, const std::string& options = "") {
    std::vector<std::string> sentences;
    for (auto& row : parse_table(succeed(scratch.path(), "sensedrift read '" + corpus.string() + "' " + options))) {
      sentences.push_back(std::move(row.at("sentence")));
    }
    return sentences;
  }

  /// The lowest cosine with Transformers' vectors, in fp32 and in int8, over every stretch between spaces.
  std::pair<double, double> compare_vectors(const fs::path& model, const std::vector<std::string>& sentences,
                                            encoder::Layers layers) {
    std::vector<senses::Context> contexts;
    for (const auto& sentence : sentences) {
      auto& context = contexts.emplace_back(sentence);
      for (const auto word : split(sentence, " ")) {
        const auto begin = static_cast<std::uint32_t>(word.data() - sentence.data());
        context.targets.push_back({begin, begin + static_cast<std::uint32_t>(word.size())});
      }
    }
    const auto expected =
        ask("vectors", {{"model", model}, {"sentences", sentences}, {"layers", {layers.first, layers.last}}})
            .get<std::vector<float>>();
    const pieces::Tokenizer tokenizer{model / "tokenizer.json"};
    const auto width = encoder::read_shape(model).width;
    const auto lowest = [&](config::Precision precision) {
      std::vector<float> ours;
      const senses::Embedder embedder{{model, layers, config::Device::cpu, precision, 2}, tokenizer};
      for (const auto& vector : embedder.embed(contexts)) ours.insert(ours.end(), vector.begin(), vector.end());
      has_narrow_weights |= embedder.encoder().device().contains("7-bit");
      const double cosine = lowest_cosine(ours, expected, width);
      fmt::print("layers {} to {}, {}: lowest cosine {:.9f} of {} words\n", layers.first, layers.last,
                 name_of(precision), cosine, ours.size() / width);
      return cosine;
    };
    return {lowest(config::Precision::fp32), lowest(config::Precision::int8)};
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
  bool has_narrow_weights = false;
};

TEST_F(Reference, PiecesOfEverySentenceOfTheAddresses) {
  const auto sentences = sentences_of(addresses);
  EXPECT_GT(sentences.size(), 60'000);
  expect_same_pieces(real_model(), sentences);
}

class Models : public Reference, public ::testing::WithParamInterface<const char*> {
 protected:
  fs::path model = fetch::model_folder(GetParam());
};

TEST_P(Models, PiecesOfAllSharedCorpora) {
  expect_same_pieces(model, hard_sentences);
  if (test_data("").empty()) GTEST_SKIP() << "no SENSEDRIFT_TEST_DATA";
  scratch.write("dates.csv", "file,year\npremchand,1920\n");
  for (const auto& [corpus, options] : {std::pair{"sotu", ""},
                                        {"eltec-eng", ""},
                                        {"zh-work-reports", "--language zh"},
                                        {"hi-premchand", "--language hi --metadata dates.csv"}}) {
    const auto all = sentences_of(test_data(fmt::format("corpora/{}.tar.xz", corpus)), options);
    expect_same_pieces(model, all | std::views::stride(is_thorough() ? 1 : 10) | std::ranges::to<std::vector>());
  }
}

TEST_P(Models, VectorsOfEveryWordOfASample) {
  std::vector<std::string> sentences{hard_sentences[0], hard_sentences[2], "कुल तीन लड़कियां कल घर गईं।",
                                     "我们 要 实现 现代化。"};
  const auto all = sentences_of(addresses);
  for (std::size_t index = 0; index < all.size(); index += all.size() / 30) sentences.push_back(all[index]);
  for (const encoder::Layers layers : {encoder::Layers{9, 10}, {12, 12}}) {
    const auto [fp32, int8] = compare_vectors(model, sentences, layers);
    EXPECT_GE(fp32, 0.9999);
    // Without VNNI a weight has a bit less, and so four times the squared error. The default layers bear that.
    EXPECT_LE(1 - int8, has_narrow_weights && layers.last == 12 ? 0.04 : 0.01);
  }
}

INSTANTIATE_TEST_SUITE_P(Reference, Models,
                         ::testing::Values("bert-base-uncased", "bert-base-multilingual-cased", "bert-base-chinese",
                                           "roberta-base", "xlm-roberta-base"));

TEST_F(Reference, VectorsOfMarkedUses) {
  const auto model = fetch::model_folder("xlm-roberta-base");
  const std::vector<std::array<std::string, 3>> uses{
      {"They sat on the ", "bank", " of the river."}, {"", "Plants", " need water."}, {"वह ", "कल", " शाम घर लौटी।"}};
  const auto expected = ask("marked", {{"model", model}, {"uses", uses}}).get<std::vector<float>>();

  const pieces::Tokenizer tokenizer{model / "tokenizer.json"};
  const senses::Embedder embedder{{model, {12, 12}, config::Device::cpu, config::Precision::fp32, 2}, tokenizer};
  std::vector<float> ours;
  for (const auto& [left, word, right] : uses) {
    const auto text = fmt::format("{}{}{}", left, word, right);
    const TextSpan span{static_cast<std::uint32_t>(left.size()), static_cast<std::uint32_t>(left.size() + word.size())};
    std::ranges::copy(embedder.embed({{text, {span}, true}}).front(), std::back_inserter(ours));
  }
  // XLM-R's vectors are so alike that a cosine would pass without the marks.
  EXPECT_THAT(ours, ::testing::Pointwise(::testing::FloatNear(1e-3F), expected));
}

TEST_F(Reference, VectorsOfAModelOfTheLargeShape) {
  fs::copy_file(fs::canonical(fetch::model_folder("roberta-base") / "tokenizer.json"), scratch / "tokenizer.json");
  ask("large_model", scratch.path());
  EXPECT_GE(compare_vectors(scratch.path(), {hard_sentences[0], "The bank is shut."}, {2, 3}).first, 0.9999);
}

TEST_F(Reference, WorkbooksOfOtherProgramsAreRead) {
  scratch.write("c/007.txt", "One bank.");
  scratch.write("c/R & é.txt", "Two banks.");
  for (const std::string name : ask("workbooks", scratch.path())) {
    succeed(scratch.path(), "rm -rf run; sensedrift scan --corpus c --out run --words bank --metadata " + name);
    EXPECT_EQ(read_file(scratch / "run/documents.tsv"),
              "document\tdate\twords\trepeated_words\tgenre\n007.txt\t1951-03-04\t2\t0\t\"a \"\"b\"\" c\"\nR & "
              "é.txt\t1850\t2\t0\t\n")
        << name;
  }
}

TEST_F(Reference, MergedCellsCountInEachOfTheirRows) {
  for (const std::string name : {"a", "b", "c", "d"}) scratch.write("c/" + name + ".txt", "One bank.");
  for (const std::string name : ask("merged_workbooks", scratch.path())) {
    succeed(scratch.path(), "rm -rf run; sensedrift scan --corpus c --out run --words bank --metadata " + name);
    EXPECT_EQ(succeed(scratch.path(), "cut -f 2,5 run/documents.tsv"),
              "date\tgenre\n1850\t\n1850\tnews\n1900\tnews\n1950\t\n")
        << name;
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

TEST_F(Reference, SpacesLoadInGensimAndComeBack) {
  succeed(scratch.path(),
          "sensedrift align --corpus '" + addresses.string() + R"(' --out run --periods 1790-1899,1900-2030 \
      --dimensions 50 --passes 1 --vocabulary 3000 --map orthogonal &&
      sensedrift export run own --frame own && sensedrift export run aligned --as binary)");
  const auto theirs =
      ask("spaces", {{"folder", scratch.path()}, {"epochs", {"1790-1899", "1900-2030"}}, {"word", "war"}});
  std::size_t compared = 0;
  for (const auto& row : parse_table(succeed(scratch.path(), "sensedrift neighbours run war --as tsv --among 3000"))) {
    if (row.at("relation") != "near" && row.at("relation") != "in its place") continue;
    EXPECT_NEAR(std::stod(row.at("value")), theirs.at(row.at("relation")).at(row.at("epoch")).at(row.at("word")),
                0.015);
    ++compared;
  }
  EXPECT_EQ(compared, 40);
  succeed(scratch.path(), "sensedrift align --spaces saved --map none --out back");
  for (const char* run : {"run", "back"}) {
    const auto rows = parse_table(tables_of(scratch / run).at("drift.tsv"));
    EXPECT_EQ(rows.size(), theirs.at("distances").size());
    for (const auto& row : rows) {
      EXPECT_NEAR(std::stod(row.at("distance")), theirs.at("distances").at(row.at("word")), 1e-4);
    }
  }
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

TEST_F(Reference, TheManualNamesEveryArray) {
  succeed(scratch.path(), fmt::format(R"(set -e; tar -xf '{}/tests/data/format-1.tar.xz'
    for file in $(find format-1 -name '*.h5'); do h5dump $file >/dev/null; done)",
                                      source_folder().string()));
  const auto manual = read_file(source_folder() / "docs/format.md");
  const auto files = ask("files", scratch / "format-1");
  EXPECT_EQ(files.size(), 12);
  for (const auto& [kind, arrays] : files.items()) {
    const auto start = manual.find("## " + kind + "\n");
    ASSERT_NE(start, std::string::npos) << kind;
    const auto words = split(std::string_view{manual}.substr(start, manual.find("\n## ", start) - start), "` /\n");
    for (const auto& [name, values] : arrays.items()) {
      for (const auto part : split(name, "/")) {
        EXPECT_TRUE(parse_number<int>(part) || std::ranges::contains(words, part)) << kind << ": " << name;
      }
    }
  }
}

}  // namespace
}  // namespace sensedrift::testing
