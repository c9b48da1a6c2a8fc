#pragma once

#include <span>

#include "sensedrift/records/block.hpp"
#include "sensedrift/records/language.hpp"
#include "sensedrift/records/plan.hpp"
#include "sensedrift/records/sense.hpp"
#include "sensedrift/records/shard.hpp"
#include "sensedrift/senses/embedder.hpp"
#include "sensedrift/senses/finder.hpp"
#include "sensedrift/senses/judge.hpp"

namespace sensedrift::senses {

/// Judges the uses of some targets in shards. What it is given must outlive it.
class Tagger {
 public:
  /// `targets` are numbers of the plan, in order.
  Tagger(const Plan& plan, std::span<const std::uint32_t> targets, const SenseTable& table, const Language& language,
         const Embedder& embedder);

  /// Only sentences that may have one of the targets are encoded. Several threads may call it at once.
  [[nodiscard]] Block tag(std::span<const Shard> shards) const;

 private:
  struct Tags;

  /// Without a `measure` for a word that was not encoded.
  void judge_find(const Shard& shard, Tags& tags, std::size_t index, const encoder::Measure* measure) const;
  [[nodiscard]] Block gather(std::span<const Shard> shards, std::span<const Tags> tags) const;

  Finder finder_;
  Coverage coverage_;
  Judge judge_;
  std::vector<Choices> choices_;  ///< For each of the finder's forms.
  encoder::Encoder::Measurer measurer_;
  const Language& language_;
  const Embedder& embedder_;
};

}  // namespace sensedrift::senses
