#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "sensedrift/records/space.hpp"
#include "sensedrift/store/hdf5.hpp"

/// The files of `embed` and `align`.
namespace sensedrift::store {

void write_space(const std::filesystem::path& file, const Space& space);
void write_space_list(const std::filesystem::path& file, const SpaceList& list);

/// Its first words only. A damaged one is set aside, so that the next `embed` makes it again.
Space read_space(const std::filesystem::path& file, std::size_t most_words = -1UL);
SpaceList read_space_list(const std::filesystem::path& file);

/// The spaces are too large to hold together, so they go into the file one by one.
class AlignmentWriter {
 public:
  explicit AlignmentWriter(const std::filesystem::path& file);

  /// `map` is as `spaces::Map::values`.
  void add(std::size_t row, const Space& space, const std::vector<float>& map, const RoundedVectors& vectors);

  /// `overall` is from the reference epochs to those of the focus, sorted by word.
  void finish(const Alignment& alignment, const std::vector<Drift>& overall);

 private:
  Writer writer_;
};

Alignment read_alignment(const std::filesystem::path& file);

/// Only their words, epochs, scores and verdicts.
std::vector<Drift> read_overall_drift(const std::filesystem::path& file);

/// One space in the file of an alignment.
class AlignedReader {
 public:
  AlignedReader(const std::filesystem::path& file, std::size_t row);

  /// A line end comes before and after each.
  std::string words();
  std::vector<float> map();
  std::vector<std::uint64_t> counts();
  RoundedVectors vectors(std::size_t first, std::size_t count);

 private:
  Reader reader_;
  std::string group_;
};

}  // namespace sensedrift::store
