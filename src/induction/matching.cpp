#include "sensedrift/induction/matching.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

namespace sensedrift::induction {
namespace {

struct Lineage {
  std::map<std::string, double, std::less<>> weights;
  std::set<std::uint32_t> epochs;
  double squares = 0;

  [[nodiscard]] double weight_of(std::string_view word) const {
    const auto found = weights.find(word);
    return found == weights.end() ? 0 : found->second;
  }

  [[nodiscard]] double cosine_with(const NeighbourCluster& cluster) const {
    double shared = 0;
    for (const auto& word : cluster.words) shared += weight_of(word);
    return shared / std::sqrt(squares * static_cast<double>(cluster.words.size()));
  }

  void add(const NeighbourCluster& cluster) {
    epochs.insert(cluster.epoch);
    for (double place = 0; const auto& word : cluster.words) {
      auto& weight = weights[word];
      squares -= weight * weight;
      weight += 1 + 1 / (10 + place++);  // of words that are there equally often, the nearest are listed first
      squares += weight * weight;
    }
  }
};

}  // namespace

std::vector<std::vector<std::string>> match_clusters(std::vector<NeighbourCluster> clusters, std::size_t epochs) {
  constexpr double least_cosine = 0.2;
  constexpr std::size_t most_senses = 8;
  constexpr std::size_t fewest_words = 5;
  constexpr std::size_t most_words = 30;
  // Small ones first: a cluster in which two senses are still one would otherwise swallow both.
  std::ranges::stable_sort(clusters, {}, [](const NeighbourCluster& own) { return own.words.size(); });
  std::vector<Lineage> lineages;
  for (const auto& cluster : clusters) {
    auto best = std::ranges::max_element(lineages, {}, [&](const Lineage& own) { return own.cosine_with(cluster); });
    if (best == lineages.end() || best->cosine_with(cluster) < least_cosine) best = lineages.emplace(lineages.end());
    best->add(cluster);
  }
  // Among many epochs, what only one has is chance.
  std::erase_if(lineages, [&](const Lineage& own) { return epochs > 3 && own.epochs.size() < 2; });
  std::ranges::stable_sort(lineages, std::greater{}, &Lineage::squares);
  lineages.resize(std::min(lineages.size(), most_senses));
  std::vector<std::vector<std::string>> senses;
  for (const auto& lineage : lineages) {
    std::vector<std::string> words;
    for (const auto& word : lineage.weights | std::views::keys) {
      const auto owner = std::ranges::max_element(lineages, {}, [&](const Lineage& own) {
        return own.weight_of(word) / static_cast<double>(own.epochs.size());
      });
      if (&*owner == &lineage) words.push_back(word);
    }
    std::ranges::stable_sort(words, std::greater{}, [&](const std::string& word) { return lineage.weight_of(word); });
    words.resize(std::min(words.size(), most_words));
    if (words.size() >= fewest_words) senses.push_back(std::move(words));
  }
  return senses;
}

}  // namespace sensedrift::induction
