#pragma once

#include <array>
#include <string>
#include <vector>

#include "sensedrift/induction/clusters.hpp"
#include "sensedrift/records/block.hpp"
#include "sensedrift/records/date.hpp"
#include "sensedrift/records/induction.hpp"

namespace sensedrift::induction {

/// From one word's sampled uses to its clusters, described.

struct ContextWord {
  std::string form;
  float frequency = 0;  ///< Its share of the text around.
};

struct SampledUse {
  Use use;  ///< Numbered as in the plan and the catalog. Its weight allows for the sampling.
  Circumstances circumstances;
  Day day = 0;
  std::uint32_t sentence_words = 0;
  std::vector<std::int8_t> vector;
  std::vector<ContextWord> context;  ///< The nearest content words, each once.
  std::vector<std::string> pairs;    ///< The lemma with a content word that stands right before it, or right after.
};

/// Tells, by the sketch alone, the uses that may well be of a cluster.
struct Screen {
  std::array<float, sketch_size> direction{};
  float least = 0;

  [[nodiscard]] float along(const Use& use) const;
};

struct Cluster {
  Pos pos = Pos::unknown;
  double uses = 0;
  std::vector<float> centroid;
  std::vector<std::string> contexts;  ///< The most distinctive first.
  std::vector<Use> typical;           ///< Likewise.
  std::uint16_t nearest = no_sense;   ///< Among the word's senses in the inventory.
  float fit = 0;
  /// For one that is a fixed expression: the pair of words that nearly all its uses are.
  std::string expression;

  /// The rest is only for one that is proposed.
  std::vector<ProposedUse> proposed;
  Use earliest;  ///< Among its sampled uses whose cosine with the centroid is at least `clear`.
  Day earliest_day = 0;
  float clear = 0;
  Screen screen;
};

/// The word's senses, the most used first, with its fixed expressions among them. Neither this nor the next depends on
/// the order of the uses.
std::vector<Cluster> induce_senses(std::vector<SampledUse> uses, Grain grain = {});

/// Finer clusters, of which those are proposed that the inventory does not explain. `groups` is of the word's senses.
std::vector<Cluster> propose_senses(std::vector<SampledUse> uses, std::span<const std::uint32_t> groups);

/// Whether a unit vector is a clear use of `cluster`, which is one of `all`.
bool is_clear_use(std::span<const float> vector, const Cluster& cluster, std::span<const Cluster> all);

/// Gives the uses of induced words those senses as their candidates. Where there are several, that takes a vector.
void label(Block& block, const Induction& induction);

}  // namespace sensedrift::induction
