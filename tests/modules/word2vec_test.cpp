#include "sensedrift/spaces/word2vec.hpp"

#include <random>
#include <ranges>

#include <fmt/format.h>
#include <hwy/targets.h>

#include "sensedrift/base/files.hpp"
#include "sensedrift/spaces/cooccurrence.hpp"
#include "support/support.hpp"

namespace sensedrift::testing {
namespace {

using namespace spaces;
using Document = std::vector<std::vector<std::string>>;

/// Each word is most often followed by one of the next three.
std::vector<Document> chains(unsigned vocabulary, int documents, int sentences) {
  std::mt19937 random{1};
  std::vector<Document> all(static_cast<std::size_t>(documents), Document(static_cast<std::size_t>(sentences)));
  for (auto& document : all) {
    for (auto& sentence : document) {
      auto word = random() % vocabulary;
      for (auto length = 1 + random() % 14; length > 0; --length) {
        word = random() % 2 == 0 ? std::min(random() % vocabulary, random() % vocabulary)
                                 : (word + 1 + random() % 3) % vocabulary;
        sentence.push_back(fmt::format("w{}", word));
      }
    }
  }
  return all;
}

class Word2vec : public ::testing::Test {
 protected:
  [[nodiscard]] EpochText text_of(const std::vector<Document>& documents, std::uint64_t fewest_uses = 1) const {
    TextWriter writer{scratch / "text.scratch"};
    for (std::uint64_t number = 0; const auto& document : documents) {
      writer.begin_section(number++, 0);
      for (const auto& sentence : document) {
        std::vector<std::uint32_t> numbers(sentence.size());
        std::ranges::transform(sentence, numbers.begin(), [&](const auto& word) { return writer.number_of(word); });
        writer.add_sentence(numbers);
      }
    }
    return std::move(writer).finish(fewest_uses, 1000);
  }

  /// How often each word has each other one near it, where `weight` is given their distance.
  static Eigen::ArrayXXd pairs_in(const std::vector<Document>& documents, const EpochText& text, const auto& weight) {
    const auto rows = rows_by_word(text.words);
    Eigen::ArrayXXd pairs = Eigen::ArrayXXd::Zero(std::ssize(rows), std::ssize(rows));
    for (const auto& sentence : documents | std::views::join) {
      for (std::size_t left = 0; left < sentence.size(); ++left) {
        for (auto right = left + 1; right < sentence.size(); ++right) {
          pairs(rows.at(sentence[left]), rows.at(sentence[right])) += weight(static_cast<double>(right - left));
        }
      }
    }
    return pairs + pairs.transpose();
  }

  static Weights trained(const EpochText& text, Index width, const Training& training, int threads = 1) {
    return train(starting_weights(text, width, training.seed), text, text.passages, training, threads);
  }

  Scratch scratch;
};

// With as many dimensions as words, the objective is at its best where each product is the log of the times that the
// pair is seen over the times that it is drawn.
TEST_F(Word2vec, ReachesTheOptimumOfItsObjectiveWithEveryInstructionSet) {
  const auto documents = chains(12, 20, 1000);
  const auto text = text_of(documents);
  const Training training{.window = 3, .negatives = 2, .passes = 4, .subsample = 0};
  const auto seen = pairs_in(documents, text, [](double distance) { return std::max((4 - distance) / 3, 0.0); });
  const Eigen::ArrayXd noise = Eigen::ArrayX<std::uint64_t>::Map(text.counts.data(), 12).cast<double>().pow(0.75);
  const Eigen::ArrayXXd drawn = 2 * seen.rowwise().sum().matrix() * (noise / noise.sum()).matrix().transpose();
  const Eigen::ArrayXXd best = (seen / drawn).log();
  ASSERT_GT(best.maxCoeff() - best.minCoeff(), 1);
  for (auto targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    const auto weights = trained(text, 100, training);
    const Eigen::ArrayXXd products = (weights.words * weights.contexts.transpose()).cast<double>();
    EXPECT_LT((products - best).abs().mean(), 0.05) << hwy::TargetName(targets & -targets);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_F(Word2vec, CbowTellsAWordFromTheMeanOfItsContext) {
  std::mt19937 random{2};
  Document sums(30'000);
  for (auto& sentence : sums) {
    const auto left = random() % 4, right = random() % 4;
    sentence = {fmt::format("l{}", left), fmt::format("m{}{}", left, right), fmt::format("r{}", right)};
  }
  const auto text = text_of({sums});
  const auto rows = rows_by_word(text.words);
  const auto weights = trained(text, 100, {.is_cbow = true, .window = 1, .subsample = 0});
  for (int pair = 0; pair < 16; ++pair) {
    const auto left = rows.at(fmt::format("l{}", pair / 4)), right = rows.at(fmt::format("r{}", pair % 4));
    Index best = 0;
    (weights.contexts * (weights.words.row(left) + weights.words.row(right)).transpose()).maxCoeff(&best);
    EXPECT_EQ(text.words[static_cast<std::size_t>(best)], fmt::format("m{}{}", pair / 4, pair % 4));
  }
}

TEST_F(Word2vec, GoesOnFromItsLastLegToTheSameBits) {
  const auto text = text_of(chains(300, 12, 100));
  const Training training{.leg_words = 5000};
  const Shelf shelf{scratch / "shelf"};
  std::uint64_t read = 0, most_at_once = 0, limit = 12'000;
  const auto advance = [&](std::uint64_t words) {
    most_at_once = std::max(most_at_once, words);
    read += words;
    if (read > limit) throw std::runtime_error{"killed"};
  };
  const auto attempt = [&](int threads) {
    return train(starting_weights(text, 300, 1), text, text.passages, training, threads, {advance, &shelf, "epoch"});
  };
  EXPECT_THROW(attempt(1), std::runtime_error);
  EXPECT_EQ(files_under(shelf.folder(), Shelf::extension).size(), 1);
  limit = -1UL;
  EXPECT_EQ(attempt(2).words, trained(text, 300, training).words);
  EXPECT_GE(most_at_once, 10'000);  // two legs were taken from the shelf
}

TEST_F(Word2vec, GivesTheSameBitsOnAnyThreadsAndForTextInAnyOrder) {
  auto documents = chains(300, 12, 100);
  const auto text = text_of(documents);
  std::ranges::reverse(documents);
  const auto reversed = text_of(documents);
  ASSERT_EQ(most_threads(200), 4);
  for (const bool is_cbow : {false, true}) {
    const Training training{.is_cbow = is_cbow, .passes = 2};
    const auto expected = trained(text, 200, training).words;
    for (const int threads : {2, 3, 4, 9}) {
      EXPECT_TRUE(trained(text, 200, training, threads).words == expected) << threads;
    }
    EXPECT_TRUE(trained(reversed, 200, training).words == expected);
    EXPECT_FALSE(trained(text, 200, {.is_cbow = is_cbow, .passes = 2, .seed = 2}).words == expected);
  }
}

TEST_F(Word2vec, StaysBoundedUnderExtremeSettings) {
  const auto text = text_of(chains(12, 4, 200));
  for (const bool is_cbow : {false, true}) {
    for (const auto& [window, negatives] : {std::pair{50, 50}, {50, 1}, {1, 50}, {10, 15}}) {
      const Training training{is_cbow, window, negatives, 3, 0};
      EXPECT_LT(trained(text, 16, training).words.rowwise().norm().maxCoeff(), 30) << window << " " << negatives;
    }
  }
}

TEST_F(Word2vec, BearsARunOfOneWord) {
  auto documents = chains(900, 10, 2000);
  documents[3].insert(documents[3].begin() + 100, 3, std::vector<std::string>(300, "0"));
  const auto text = text_of(documents);
  for (const bool is_cbow : {false, true}) {
    EXPECT_LT(trained(text, 16, {.is_cbow = is_cbow}).words.rowwise().norm().maxCoeff(), 30);
  }
}

TEST_F(Word2vec, LearnsFromTheEndOfAnEndlessSentence) {
  std::vector<std::string> line(12'000, "a");
  for (int time = 0; time < 50; ++time) line.insert(line.end(), {"b", "c"});
  const auto text = text_of({{line}});
  EXPECT_EQ(words_in(text.passages), 12'100);
  EXPECT_GT(trained(text, 16, {.subsample = 0}).contexts.bottomRows(2).rowwise().norm().minCoeff(), 0.1);
}

TEST_F(Word2vec, AllThreadsStopIfTheTextIsCutShort) {
  const auto text = text_of(chains(300, 4, 100));
  fs::resize_file(text.file->temporary(), 4000);
  EXPECT_THROW(trained(text, 200, {}, 4), std::runtime_error);
}

TEST_F(Word2vec, HalvesAreEqualAndSplitOneDocumentAtMost) {
  for (const int documents : {1, 2, 7, 30}) {
    const auto text = text_of(chains(50, documents, 600));
    const auto halves = halves_of(text.passages, 5);
    EXPECT_EQ(words_in(halves[0]) + words_in(halves[1]), words_in(text.passages));
    EXPECT_NEAR(static_cast<double>(words_in(halves[0])), static_cast<double>(words_in(halves[1])), 450);
    std::set<std::uint64_t> first, both;
    for (const auto& passage : halves[0]) first.insert(passage.document);
    for (const auto& passage : halves[1]) {
      if (first.contains(passage.document)) both.insert(passage.document);
    }
    EXPECT_LE(both.size(), 1);
  }
}

TEST_F(Word2vec, CooccurrencesArePlainCounts) {
  const auto documents = chains(40, 3, 200);
  const auto text = text_of(documents);
  const auto expected = pairs_in(documents, text, [](double distance) { return distance <= 4 ? 1 : 0; });
  const auto counts = count_cooccurrences(text, text.passages, std::span{text.words}.subspan(5, 10), 4);
  EXPECT_TRUE(counts == expected.middleCols(5, 10).matrix().cast<float>());
}

}  // namespace
}  // namespace sensedrift::testing
