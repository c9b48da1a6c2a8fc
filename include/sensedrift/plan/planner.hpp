#pragma once

#include <functional>
#include <vector>

#include "sensedrift/config/settings.hpp"
#include "sensedrift/inventory/inventory.hpp"
#include "sensedrift/records/plan.hpp"
#include "sensedrift/records/shard.hpp"
#include "sensedrift/text/lemmatizer.hpp"

namespace sensedrift::plan {

/// Settles the targets and how their uses are sampled. A corpus that gives no target is an InputError.
/// `Plan::made_from` is left to the caller.
Plan make_plan(const std::vector<ShardEntry>& shards,
               const std::function<std::vector<FormCount>(const ShardEntry&)>& forms_of,
               const config::Settings& settings, const inventory::Inventory& inventory,
               const text::Lemmatizer& lemmatizer);

}  // namespace sensedrift::plan
