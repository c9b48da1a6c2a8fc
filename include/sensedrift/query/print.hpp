#pragma once

#include <optional>
#include <ostream>
#include <string>

#include "sensedrift/query/history.hpp"
#include "sensedrift/query/run_view.hpp"

/// What the terminal shows of a run.
namespace sensedrift::query {

/// "1950 (1940 to 1970; semantic, size 0.62, q = 0.003)"
std::string describe(const Results& results, const Change& change);

/// Of the whole vocabulary, in a line or three.
std::string summary_of(const Results& results);

/// A summary, and the largest changes of dominant sense, each with a sentence from before and from after.
/// Where they are fewer than `most`, the largest shifts follow.
void print_findings(std::ostream& out, RunView& run, std::size_t most);

/// A word's senses, their shares by epoch, and its changes.
void print_history(std::ostream& out, RunView& run, const WordHistory& history);

struct UseFilter {
  std::string sense;      ///< Empty for all.
  std::string epoch;      ///< Its name, or any date in it. Empty for all.
  std::size_t limit = 0;  ///< If there are more, this many are taken evenly over time. 0 is no limit.
};

/// In the order of --as.
enum class Concordance : std::uint8_t { text, tsv, json };

void print_uses(std::ostream& out, RunView& run, std::span<const std::string_view> words, const UseFilter& filter,
                Concordance as);

/// Writes data/WORD/uses.csv for each word into a new folder, as Diachronic Word Usage Graphs have it.
void export_uses(const std::filesystem::path& folder, RunView& run, std::span<const std::string_view> words,
                 const UseFilter& filter);

/// Of the word's `uses` in these epochs, the one that is most like the sense.
void print_typical_use(std::ostream& out, RunView& run, std::span<const TaggedUse> uses, std::uint32_t sense,
                       EpochRange epochs);

}  // namespace sensedrift::query
