#pragma once

#include <filesystem>
#include <ostream>

#include "sensedrift/records/catalog.hpp"
#include "sensedrift/records/induction.hpp"
#include "sensedrift/records/results.hpp"

namespace sensedrift::induction {

/// new-senses.tsv: the one table that the user writes in too.

/// Ranks the proposals by the periods of `results`. What the user has put into the file stays with the proposal that
/// has that row's examples, or else in a row of its own.
void write_new_senses(const std::filesystem::path& file, const Induction& induction, const Quotes& quotes,
                      const Catalog& catalog, const Results& results);

/// The accepted ones, as a table for --inventory.
void print_accepted(std::ostream& out, const std::filesystem::path& file);

}  // namespace sensedrift::induction
