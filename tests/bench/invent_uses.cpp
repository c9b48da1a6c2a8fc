// invent_uses DIR WORDS: a corpus with 2,000 uses of each word, and its run, tagged with invented vectors in which
// every fourth word has two senses.

#include <algorithm>
#include <iostream>
#include <random>

#include <fmt/format.h>

#include "sensedrift/base/files.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/pipeline/stages.hpp"

namespace sensedrift {
namespace {

constexpr std::size_t width = 768;

class InventedEncoder final : public encoder::Encoder {
 public:
  InventedEncoder() {
    std::mt19937 random{1};
    std::normal_distribution<float> normal;
    std::ranges::generate(noise_, [&] { return normal(random); });
  }

  [[nodiscard]] std::vector<float> encode(const encoder::Batch& batch) const override {
    std::vector<float> vectors;
    for (const auto [begin, end] : batch.targets) {
      const auto pieces = [&](std::int32_t from, std::int32_t to) {
        return hash_of(std::span{batch.pieces.begin() + from, batch.pieces.begin() + to});
      };
      const auto word = pieces(begin, end);
      const auto use = pieces(begin - 1, end + 1) + static_cast<std::uint64_t>(begin);
      const auto sense = hash_of(word, word % 4 == 0 && use % 3 == 0);
      for (std::size_t at = 0; at < width; ++at) {
        vectors.push_back(noise_[(sense + at) % noise_.size()] + noise_[(use + at) % noise_.size()]);
      }
    }
    return vectors;
  }

  [[nodiscard]] bool is_on_host() const override { return true; }
  [[nodiscard]] std::size_t batch_pieces() const override { return 512; }
  [[nodiscard]] std::string device() const override { return "invented"; }

 private:
  std::vector<float> noise_ = std::vector<float>(std::size_t{1} << 22);
};

void write_corpus(const std::filesystem::path& folder, std::size_t count) {
  constexpr std::size_t documents = 200;
  constexpr std::size_t sentence_words = 20;
  std::vector<std::string> words;
  for (std::size_t word = 0; word < count; ++word) {
    auto& letters = words.emplace_back("zq");
    for (auto rest = word; rest > 0; rest /= 18) letters += static_cast<char>('a' + rest % 18);
    letters += 'x';
  }
  std::mt19937 random{1};
  for (std::size_t document = 0; document < documents; ++document) {
    write_file(folder / fmt::format("{}.txt", 1800 + document), [&](std::ostream& out) {
      for (std::size_t written = 0; written < count * sampled_uses / documents;) {
        std::ranges::shuffle(words, random);
        for (const auto& word : words) out << word << (++written % sentence_words == 0 ? ".\n\n" : " ");
      }
    });
  }
}

void invent(const std::filesystem::path& folder, std::size_t words) {
  write_corpus(folder / "corpus", words);
  config::Values values;
  for (const auto& [name, value] :
       {std::pair{"corpus", "corpus"}, {"out", "run"}, {"inventory", "none"}, {"repeats", "keep"}}) {
    values.set(name, value, folder);
  }
  ranks::World world;
  pipeline::Study study{config::Settings{values}, world.placement(),
                        [](const encoder::Request& /*request*/) { return std::make_unique<InventedEncoder>(); }};
  pipeline::prepare(study, world, pipeline::Rescan::if_files_changed);
  pipeline::tag(study, world);
}

}  // namespace
}  // namespace sensedrift

int main(int count, char** arguments) try {
  const std::vector<std::string> given{arguments, arguments + count};
  sensedrift::invent(given.at(1), std::stoul(given.at(2)));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
