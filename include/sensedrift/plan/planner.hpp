#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sensedrift/config/settings.hpp"
#include "sensedrift/inventory/checked_uses.hpp"
#include "sensedrift/inventory/inventory.hpp"
#include "sensedrift/plan/census.hpp"
#include "sensedrift/records/plan.hpp"
#include "sensedrift/text/lemmatizer.hpp"

namespace sensedrift::plan {

/// Whether the corpus's own annotation has it as a lemma.
using IsAnnotated = std::function<bool(const std::string&)>;

/// The lemmas that the user's words stand for, sorted.
std::vector<std::string> listed_lemmas(const std::vector<std::string>& words, const inventory::Inventory& inventory,
                                       const text::Lemmatizer& lemmatizer, const IsAnnotated& is_annotated);

/// Settles the targets, unless some are `listed`, and how their uses are sampled. A corpus that gives no target is an
/// InputError. `Plan::made_from` and `Plan::shards` are left to the caller.
Plan make_plan(const Census& census, std::vector<std::string> listed, const config::Settings& settings,
               const inventory::Inventory& inventory, const Language& language);

/// Gives the plan its corrections, and the targets that they touch a new version. A sense that the inventory lacks is
/// an InputError.
void add_corrections(Plan& plan, std::span<const inventory::CheckedUse> corrections,
                     const inventory::Inventory& inventory);

}  // namespace sensedrift::plan
