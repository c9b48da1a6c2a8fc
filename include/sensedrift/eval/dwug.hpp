#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/records/pos.hpp"
#include "sensedrift/records/shard.hpp"

/// The layout of Diachronic Word Usage Graphs.
namespace sensedrift::eval {

/// "plane_nn" is the noun "plane".
struct DwugName {
  explicit DwugName(const std::string& name);

  std::string lemma;
  Pos pos = Pos::unknown;
};

struct DwugUse {
  std::string identifier;
  std::string grouping;  ///< Its period.
  std::string sentence;
  TextSpan word;
};

/// `file` is a word's uses.csv.
std::vector<DwugUse> read_dwug_uses(const std::filesystem::path& file);

/// The uses of the folder's first and last period, by the names of their words.
struct DwugPeriods {
  std::string first;
  std::string last;
  std::map<std::string, std::vector<DwugUse>> words;
};

DwugPeriods read_dwug_periods(const std::filesystem::path& folder);

/// The cluster of each of a word's uses that is in one, by identifier.
StringMap<std::string> read_dwug_clusters(const std::filesystem::path& folder, const std::string& name);

/// Writes the uses of the folder's first and last period as a CoNLL-U corpus, in which only they are their words' uses.
/// Each is a document, numbered from 1. Returns the words.
std::vector<std::string> write_dwug_corpus(const std::filesystem::path& folder, const std::filesystem::path& corpus);

}  // namespace sensedrift::eval
