#include "sensedrift/store/space_tables.hpp"

#include <algorithm>
#include <cmath>

#include "sensedrift/io/table_writer.hpp"
#include "sensedrift/store/checksums.hpp"

namespace sensedrift::store {
namespace fs = std::filesystem;
namespace {

using io::Cell;
using io::write_row;

constexpr std::array always_written{"drift.tsv", "overall_drift.tsv", "spaces.tsv", "anchors.tsv"};
constexpr const char* of_clusters = "centroids.tsv";

/// A float has no more digits that mean anything.
double rounded(double value) { return std::round(value * 1e5) / 1e5; }

/// Rows of one word stay in their order.
template <class Row>
std::vector<const Row*> by_word(const std::vector<Row>& rows) {
  std::vector<const Row*> sorted;
  sorted.reserve(rows.size());
  for (const auto& row : rows) sorted.push_back(&row);
  std::ranges::stable_sort(sorted, {}, &Row::word);
  return sorted;
}

void write_drifts(const fs::path& file, const Alignment& alignment, const std::vector<Drift>& drifts) {
  write_listed(file, [&](std::ostream& out) {
    write_row(out, {"word", "from_epoch", "to_epoch", "distance", "score", "expected", "q", "verdict", "from_uses",
                    "to_uses"});
    const auto uses = [](std::uint64_t count) { return count == 0 ? Cell{""} : Cell{count}; };
    for (const auto* row : by_word(drifts)) {
      write_row(out, {row->word, alignment.name_of(row->from), alignment.name_of(row->to), rounded(row->distance),
                      rounded(row->score), rounded(row->expected), Cell::small(row->q),
                      row->verdict == Verdict::stable ? "noise" : name_of(row->verdict), uses(row->uses[0]),
                      uses(row->uses[1])});
    }
  });
}

}  // namespace

void write_space_tables(const fs::path& folder, const Alignment& alignment, const SpaceTables& tables) {
  write_drifts(folder / "drift.tsv", alignment, tables.drifts);
  write_drifts(folder / "overall_drift.tsv", alignment, tables.overall);
  write_listed(folder / "spaces.tsv", [&](std::ostream& out) {
    write_row(out, {"epoch", "words", "vocabulary", "reliability", "status", "map", "anchors", "orthogonal_error",
                    "affine_error"});
    for (const auto& space : alignment.spaces) {
      write_row(out, {space.name, space.words, space.vocabulary, rounded(space.reliability),
                      space.is_too_small != 0 ? "too small" : "usable", name_of(space.map), space.anchors,
                      rounded(space.errors[0]), rounded(space.errors[1])});
    }
  });
  write_listed(folder / "anchors.tsv", [&](std::ostream& out) {
    write_row(out, {"epoch", "word"});
    for (std::size_t space = 0; space < tables.anchors.size(); ++space) {
      for (const auto& word : tables.anchors[space]) write_row(out, {alignment.spaces[space].name, word});
    }
  });
  if (tables.members.empty()) return remove_listed(folder / of_clusters);
  write_listed(folder / of_clusters, [&](std::ostream& out) {
    write_row(out, {"word", "epoch", "cluster", "distance"});
    for (const auto* row : by_word(tables.members)) {
      write_row(out, {row->word, alignment.spaces[row->space].name, row->cluster, rounded(row->distance)});
    }
  });
}

bool has_space_tables(const fs::path& folder) {
  bool has_all =
      !std::ranges::contains(listed_in(folder), folder / of_clusters) || keep_if_intact(folder / of_clusters);
  for (const char* name : always_written) has_all &= keep_if_intact(folder / name);
  return has_all;
}

void remove_space_tables(const fs::path& folder) {
  for (const char* name : always_written) remove_listed(folder / name);
  remove_listed(folder / of_clusters);
}

}  // namespace sensedrift::store
