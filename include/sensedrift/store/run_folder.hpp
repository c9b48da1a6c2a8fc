#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "sensedrift/records/catalog.hpp"

namespace sensedrift::store {

/// The names in a run folder.
class RunFolder {
 public:
  /// A folder with this file is a run folder.
  static constexpr const char* marker = "sensedrift-run.toml";

  explicit RunFolder(std::filesystem::path root) : root_{std::move(root)} {}

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] std::filesystem::path settings() const { return root_ / marker; }
  [[nodiscard]] std::filesystem::path catalog() const { return root_ / "corpus.h5"; }
  [[nodiscard]] std::filesystem::path documents() const { return root_ / "documents.tsv"; }
  [[nodiscard]] std::filesystem::path inventory() const { return root_ / "inventory.tsv"; }
  [[nodiscard]] std::filesystem::path scratch() const { return root_ / "scratch"; }
  [[nodiscard]] std::filesystem::path text() const { return root_ / "text"; }
  [[nodiscard]] std::filesystem::path plan() const { return root_ / "plan.h5"; }
  [[nodiscard]] std::filesystem::path senses() const { return root_ / "senses.h5"; }
  [[nodiscard]] std::filesystem::path blocks() const { return root_ / "blocks"; }
  [[nodiscard]] std::filesystem::path induction() const { return root_ / "induced.h5"; }
  [[nodiscard]] std::filesystem::path induced() const { return root_ / "induced.tsv"; }
  [[nodiscard]] std::filesystem::path quotes() const { return text() / "quotes.h5"; }
  [[nodiscard]] std::filesystem::path new_senses() const { return tables() / "new-senses.tsv"; }
  [[nodiscard]] std::filesystem::path tags() const { return root_ / "tags.h5"; }
  [[nodiscard]] std::filesystem::path results() const { return root_ / "results.h5"; }
  [[nodiscard]] std::filesystem::path spaces() const { return root_ / "spaces"; }
  [[nodiscard]] std::filesystem::path space_list() const { return root_ / "spaces.h5"; }
  [[nodiscard]] std::filesystem::path alignment() const { return root_ / "alignment.h5"; }
  [[nodiscard]] std::filesystem::path tables() const { return root_ / "tables"; }

  [[nodiscard]] std::filesystem::path shard(const ShardEntry& shard) const;
  [[nodiscard]] std::filesystem::path space(std::uint64_t id) const;

  /// Blocks lie apart by `SenseTable::made_from`, so trying another model or method loses none.
  [[nodiscard]] std::filesystem::path blocks(std::uint64_t made_from) const;

  /// Throws an InputError if this is no run folder and has files of the user's under names that we would write.
  void check_usable() const;

  /// Deletes the text of all shards but these.
  void keep_only_shards(const std::vector<ShardEntry>& shards) const;

  /// Deletes what a killed run left half-written.
  void remove_incomplete_files() const;

 private:
  std::filesystem::path root_;
};

}  // namespace sensedrift::store
