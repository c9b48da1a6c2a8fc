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
  [[nodiscard]] std::filesystem::path lock() const { return root_ / ".sensedrift-lock"; }
  [[nodiscard]] std::filesystem::path logs() const { return root_ / "logs"; }
  [[nodiscard]] std::filesystem::path scratch() const { return root_ / "scratch"; }
  [[nodiscard]] std::filesystem::path scratch(std::string_view stage) const { return scratch() / stage; }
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

  [[nodiscard]] std::filesystem::path report() const { return root_ / "report"; }
  [[nodiscard]] std::filesystem::path shard(const ShardEntry& shard) const;
  [[nodiscard]] std::filesystem::path space(std::uint64_t id) const;

  /// Blocks lie apart by `SenseTable::made_from`, so trying another model or method loses none.
  [[nodiscard]] std::filesystem::path blocks(std::uint64_t made_from) const;

  /// Throws an InputError if this is no run folder and has files of the user's under names that we would write.
  void check_usable() const;

  /// Its HDF5 files.
  [[nodiscard]] std::vector<std::filesystem::path> records() const;
  [[nodiscard]] std::vector<std::filesystem::path> table_folders() const {
    return {root_, tables(), tables() / "split"};
  }

  /// Whether any stage has left anything.
  [[nodiscard]] bool has_work() const;

  /// It changes whenever a stage saves some work.
  [[nodiscard]] std::uint64_t hash_of_names() const;

  /// Deletes the text of all shards but these.
  void keep_only_shards(const std::vector<ShardEntry>& shards) const;

  /// Deletes what a killed run left half-written.
  void remove_incomplete_files() const;

 private:
  [[nodiscard]] std::vector<std::filesystem::path> products() const;

  std::filesystem::path root_;
};

/// Gives a file a name under which it no longer counts, so that it is made again, and returns that. No earlier one is
/// overwritten. A file that cannot be renamed stays.
std::filesystem::path set_aside(const std::filesystem::path& file);

}  // namespace sensedrift::store
