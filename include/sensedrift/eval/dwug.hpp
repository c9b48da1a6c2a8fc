#pragma once

#include <filesystem>
#include <string>
#include <vector>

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

/// Writes the uses of the folder's first and last period as a CoNLL-U corpus, in which only they are their words' uses.
/// Returns the words.
std::vector<std::string> write_dwug_corpus(const std::filesystem::path& folder, const std::filesystem::path& corpus);

}  // namespace sensedrift::eval
