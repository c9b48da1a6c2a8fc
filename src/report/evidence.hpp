#pragma once

#include <span>
#include <string>
#include <vector>

#include "sensedrift/query/run_view.hpp"
#include "sensedrift/records/block.hpp"
#include "sensedrift/records/catalog.hpp"

/// What the report takes from single uses.
namespace sensedrift::report {

/// The largest values of the column of metadata that a word's history is split by.
struct Genres {
  Genres() = default;
  /// `named` is empty for the usual one.
  Genres(const Catalog& catalog, const Results& results, const std::string& named);

  std::string column;
  std::vector<std::string> names;          ///< None if there is nothing to split by.
  std::vector<std::uint32_t> of_document;  ///< `no_row` for the others.
  std::vector<double> words;               ///< By genre and epoch.
};

/// A use that a page shows, and why.
struct Pick {
  TaggedUse use;
  std::uint32_t epoch = 0;
  bool is_typical = false;
  bool is_random = false;
  bool is_doubtful = false;
  bool is_mapped = false;
  bool has_sketch = false;
  std::array<std::int8_t, sketch_size> sketch{};
  std::string sentence;
  TextSpan word;
};

struct Evidence {
  std::vector<Pick> picks;
  std::vector<double> counts;  ///< By genre, epoch and sense.

  [[nodiscard]] std::span<const double> counts_in(std::size_t cell, std::size_t senses) const {
    return std::span{counts}.subspan(cell * senses, senses);
  }
};

/// For each word. Each shard and each block is read once.
std::vector<Evidence> gather_evidence(const store::RunFolder& folder, const Results& results, const Genres& genres,
                                      bool with_text, int threads);

}  // namespace sensedrift::report
