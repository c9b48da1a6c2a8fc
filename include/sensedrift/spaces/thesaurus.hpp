#pragma once

#include <span>
#include <vector>

#include "sensedrift/spaces/epoch_text.hpp"

namespace sensedrift::spaces {

/// A distributional thesaurus: words are alike if they share their most telling contexts. Words are rows of the text.

/// A word at one of the places -2, -1, 1 and 2.
using Feature = std::uint32_t;
constexpr std::uint32_t feature_places = 4;

/// Those of the word at `at`, within its sentence. `words` is as a `PassageReader` gives it.
void for_each_feature(std::span<const std::uint32_t> words, std::size_t at, const auto& visit) {
  for (std::uint32_t step = 1; step <= 2 && step <= at && words[at - step] != EpochText::sentence_end; ++step) {
    visit(words[at - step] * feature_places + step - 1);
  }
  for (std::uint32_t step = 1; step <= 2 && words[at + step] != EpochText::sentence_end; ++step) {
    visit(words[at + step] * feature_places + step + 1);
  }
}

/// For each of the most used words, its features with the highest local mutual information, in order.
std::vector<std::vector<Feature>> telling_features(const EpochText& text, std::span<const Passage> passages);

struct Related {
  std::uint32_t word = 0;
  float similarity = 0;
};

/// For each of those words its neighbours, the nearest first.
using Thesaurus = std::vector<std::vector<Related>>;
Thesaurus make_thesaurus(const std::vector<std::vector<Feature>>& features);

/// The clusters among a word's neighbours, by Chinese Whispers. The largest come first, and in each the nearest.
std::vector<std::vector<std::uint32_t>> neighbour_clusters(const Thesaurus& thesaurus, std::uint32_t word);

/// A text with the same words, whose sentences are each a word and one of its neighbours.
EpochText pairs_as_text(const EpochText& text, const Thesaurus& thesaurus);

}  // namespace sensedrift::spaces
