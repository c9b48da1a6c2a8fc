#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "sensedrift/records/space.hpp"

namespace sensedrift::store {

/// What `align` finds, in any order.
struct SpaceTables {
  std::vector<Drift> drifts;
  std::vector<Drift> overall;
  std::vector<std::vector<std::string>> anchors;  ///< Of each space.
  std::vector<ClusterMember> members;
};

void write_space_tables(const std::filesystem::path& folder, const Alignment& alignment, const SpaceTables& tables);
bool has_space_tables(const std::filesystem::path& folder);
void remove_space_tables(const std::filesystem::path& folder);

}  // namespace sensedrift::store
