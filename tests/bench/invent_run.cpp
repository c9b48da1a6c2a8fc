// invent_run DIR DOCUMENTS: a tagged run of COHA's shape, with 900 uses of 5,000 words in each document.

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>
#include <random>
#include <thread>

#include <fmt/format.h>

#include "sensedrift/base/files.hpp"
#include "sensedrift/base/parallel.hpp"
#include "sensedrift/maths/statistics.hpp"
#include "sensedrift/store/blocks.hpp"
#include "sensedrift/store/records.hpp"
#include "sensedrift/store/run_folder.hpp"

namespace sensedrift {
namespace {

constexpr std::uint32_t words = 5000;
constexpr std::uint32_t uses_in_a_document = 900;
constexpr std::uint32_t documents_in_a_shard = 12;
constexpr std::size_t width = 768;

class Inventor {
 public:
  explicit Inventor(std::uint32_t documents) {
    std::mt19937 random{1};
    std::normal_distribution<float> normal;
    std::ranges::generate(noise_, [&] { return std::clamp(normal(random), -3.0F, 3.0F); });
    table.robust = 1;
    table.calibration.mean.resize(width);
    for (std::uint32_t word = 0; word < words; ++word) add_word(word, random);
    std::ranges::shuffle(frequencies_, random);
    all_uses_ = uses_in_a_document * documents / std::reduce(frequencies_.begin(), frequencies_.end());
    catalog.metadata.push_back({"genre", {"", "fic", "mag", "nf", "news"}});
    for (std::uint32_t document = 0; document < documents; ++document) {
      const auto shard = document / documents_in_a_shard;
      const auto year = 1810 + static_cast<int>(200 * std::sqrt((shard * documents_in_a_shard + 0.5) / documents));
      if (shard == catalog.shards.size()) catalog.shards.push_back({shard + 1, year, 0, document});
      ++catalog.shards.back().sections;
      catalog.sections.push_back({document, document});
      catalog.documents.push_back({std::to_string(document), day_of(year), day_of(year), 4000});
      catalog.metadata[0].rows.push_back(1 + static_cast<std::uint32_t>(random()) % (year < 1860 ? 3 : 4));
    }
    plan.shards = catalog.shards;
  }

  [[nodiscard]] Block block_of(std::size_t shard) const {
    const auto& entry = plan.shards[shard];
    std::minstd_rand random{static_cast<std::uint32_t>(shard * 7919 + 1)};
    std::discrete_distribution<std::uint32_t> any_word{frequencies_.begin(), frequencies_.end()};
    Block block{{0, "none", {entry.id}, plan.targets, std::vector<std::uint32_t>(words), plan.versions}};
    for (std::uint32_t place = 0; place < entry.sections * uses_in_a_document; ++place) {
      auto& use = block.uses.emplace_back(
          Use{0, place / uses_in_a_document, 4 * place, 24ULL * place, 5, any_word(random), Pos::noun});
      ++block.coverage.counts[use.target];
      judge(use, entry.year, random);
      const auto rate = static_cast<float>(std::min(sampled_uses / (all_uses_ * frequencies_[use.target]), 1.0));
      if (std::uniform_real_distribution<float>{}(random) >= rate) continue;
      block.samples.push_back({place, rate, 1});
      std::ranges::transform(some_noise(random, width), std::back_inserter(block.vectors),
                             [](float value) { return static_cast<std::int8_t>(10 + 30 * value); });
    }
    return block;
  }

  Catalog catalog;
  Plan plan;
  SenseTable table;

 private:
  static std::uint32_t senses_of(std::uint32_t word) { return 2 + word % 11; }

  [[nodiscard]] std::span<const float> some_noise(auto& random, std::size_t size) const {
    return std::span{noise_}.subspan(random() % (noise_.size() - size), size);
  }

  void add_word(std::uint32_t word, std::mt19937& random) {
    plan.targets.push_back(fmt::format("w{:04}", word));
    plan.versions.push_back(0);
    frequencies_.push_back(1.0 / (word + 20));
    for (std::uint32_t sense = 0; sense < senses_of(word); ++sense) {
      table.all.senses.push_back({fmt::format("{}%{}", plan.targets.back(), sense), plan.targets.back(), Pos::noun});
      std::vector<float> vector(width, 1);
      maths::add_scaled(vector, some_noise(random, width), 1);
      maths::normalise(vector);
      table.all.vectors.insert(table.all.vectors.end(), vector.begin(), vector.end());
    }
  }

  /// In one word of ten, the two commonest senses change places. About four tags in five are right.
  void judge(Use& use, int year, std::minstd_rand& random) const {
    const auto senses = senses_of(use.target);
    auto right = std::geometric_distribution<std::uint32_t>{0.55}(random) % senses;
    if (use.target % 10 == 0 && year > 1920 && right < 2) right = 1 - right;
    const auto noise = some_noise(random, sketch_size + most_candidates);
    use.lot = static_cast<std::uint32_t>(random());
    use.candidates.fill(no_sense);
    for (std::uint32_t place = 0; place < std::min<std::size_t>(senses, most_candidates); ++place) {
      use.candidates.at(place) = static_cast<std::uint16_t>((right + place) % senses);
      use.similarities.at(place) =
          static_cast<std::int16_t>(((place == 0 ? 0.65 : 0.5) + 0.07 * noise[place]) / similarity_unit);
    }
    for (std::size_t at = 0; at < sketch_size; ++at) {
      use.sketch.at(at) =
          static_cast<std::int8_t>(10 * noise_[right * sketch_size + at] + 20 * noise[most_candidates + at]);
    }
  }

  std::vector<float> noise_ = std::vector<float>(1 << 20);
  std::vector<double> frequencies_;
  double all_uses_ = 0;  ///< For each unit of frequency.
};

void invent(const store::RunFolder& folder, std::uint32_t documents) {
  const Inventor inventor{documents};
  write_file(folder.settings(), [](std::ostream& /*defaults*/) {});
  store::write(folder.catalog(), inventor.catalog);
  store::write(folder.plan(), inventor.plan);
  store::write(folder.senses(), inventor.table);
  store::BlockWriter blocks{folder.blocks(0), 0, std::chrono::hours{1}};
  parallel_for(inventor.plan.shards.size(), static_cast<int>(std::thread::hardware_concurrency()),
               [&](std::size_t shard) { blocks.add(inventor.block_of(shard)); });
  blocks.flush();
}

}  // namespace
}  // namespace sensedrift

int main(int count, char** arguments) try {
  const std::vector<std::string> given{arguments, arguments + count};
  sensedrift::invent(sensedrift::store::RunFolder{given.at(1)}, static_cast<std::uint32_t>(std::stoul(given.at(2))));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
