#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <vector>

#include "sensedrift/records/block.hpp"
#include "sensedrift/records/plan.hpp"

namespace sensedrift::store {

/// Gathers a rank's work, and writes it as a block when enough time has passed or enough has come together.
/// Several threads may add to it, and each writes what it completes.
class BlockWriter {
 public:
  BlockWriter(const std::filesystem::path& blocks, int rank, std::chrono::seconds interval);

  void add(Block part);
  void flush();

 private:
  void write_out(const std::optional<Block>& block) const;

  std::filesystem::path folder_;
  std::mutex mutex_;
  std::chrono::seconds interval_;
  std::chrono::steady_clock::time_point last_write_ = std::chrono::steady_clock::now();
  std::optional<Block> block_;
};

/// A block that has something of a plan, with its shards and targets as the plan numbers them.
struct PlannedBlock {
  static constexpr std::uint32_t not_planned = 0xFFFF'FFFF;

  std::filesystem::path file;
  std::vector<std::uint32_t> shards;
  std::vector<std::uint32_t> targets;
  bool is_labelled = false;  ///< Its candidates are induced senses.
};

struct UnusableBlock {
  std::filesystem::path file;
  std::string reason;  ///< Such as "is damaged".
};

/// What the blocks have of a plan.
struct Survey {
  std::vector<PlannedBlock> blocks;
  std::vector<UnusableBlock> unusable;     ///< Damaged, foreign, or doubling another. They count for nothing.
  std::vector<std::vector<bool>> covered;  ///< By shard and target.
  std::vector<std::uint64_t> uses;         ///< Of each target, at most.

  [[nodiscard]] std::size_t finished_shards() const;
  /// Of the names of its blocks, wherever the run folder is.
  [[nodiscard]] std::uint64_t hash() const;
};

Survey survey_blocks(const std::filesystem::path& blocks, std::uint64_t made_from, const Plan& plan);

}  // namespace sensedrift::store
