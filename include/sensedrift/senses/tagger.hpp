#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/records/block.hpp"
#include "sensedrift/records/language.hpp"
#include "sensedrift/records/lexicon.hpp"
#include "sensedrift/records/plan.hpp"
#include "sensedrift/records/sense.hpp"
#include "sensedrift/records/shard.hpp"
#include "sensedrift/senses/embedder.hpp"

namespace sensedrift::senses {

/// Finds and judges the uses of targets in shards. What it is given must outlive it.
class Tagger {
 public:
  Tagger(const Plan& plan, const SenseTable& table, const Language& language, const Embedder& embedder);

  /// `targets` are numbers of the plan, in order. Only sentences that may have one of them are encoded.
  [[nodiscard]] Block tag(std::span<const Shard> shards, std::span<const std::uint32_t> targets) const;

 private:
  using Readings = std::vector<Reading>;
  struct Find;

  [[nodiscard]] std::vector<Context> look_for(const Shard& shard, const StringMap<std::uint32_t>& targets,
                                              std::vector<Find>& finds) const;
  void sample(Find& find, const Shard& shard, std::uint32_t planned_target, std::span<const float> vector) const;

  const Plan& plan_;
  const SenseTable& table_;
  const Language& language_;
  const Embedder& embedder_;
  StringMap<Readings> forms_;
};

}  // namespace sensedrift::senses
