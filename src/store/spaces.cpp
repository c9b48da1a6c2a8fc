#include "sensedrift/store/spaces.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sensedrift/store/records.hpp"

namespace sensedrift::store {
namespace fs = std::filesystem;
namespace {

constexpr const char* space_kind = "space";
constexpr const char* list_kind = "spaces";
constexpr const char* alignment_kind = "alignment";

void space_layout(auto& file, auto& space, const auto& before_vectors) {
  file.attribute("made_from", space.made_from);
  file.attribute("width", space.width);
  file.attribute("reliability", space.reliability);
  file.array("words", space.words);
  file.array("counts", space.counts);
  file.array("noise", space.noise);
  const auto width = static_cast<std::size_t>(std::max(space.width, 1));
  if (before_vectors()) file.array("contexts", space.contexts, width);
  file.array("vectors", space.vectors, width);
}

void entry_table(auto& file, auto& spaces) {
  using E = SpaceEntry;
  file.table("spaces", spaces, Column{"id", &E::id}, Column{"name", &E::name}, Column{"first_day", &E::first_day},
             Column{"last_day", &E::last_day}, Column{"words", &E::words});
}

void list_layout(auto& file, auto& list) {
  file.attribute("made_from", list.made_from);
  file.attribute("id", list.id);
  file.attribute("text", list.text);
  file.attribute("shares_frame", list.shares_frame);
  entry_table(file, list.spaces);
}

void alignment_layout(auto& file, auto& alignment) {
  using A = AlignedSpace;
  file.attribute("made_from", alignment.made_from);
  file.attribute("list", alignment.list);
  file.attribute("text", alignment.text);
  entry_table(file, alignment.spaces);
  file.table("spaces", alignment.spaces, Column{"vocabulary", &A::vocabulary}, Column{"reliability", &A::reliability},
             Column{"map", &A::map}, Column{"anchors", &A::anchors}, Column{"errors", &A::errors},
             Column{"is_too_small", &A::is_too_small});
}

void overall_table(auto& file, auto& drifts) {
  file.table("overall", drifts, Column{"word", &Drift::word}, Column{"from", &Drift::from}, Column{"to", &Drift::to},
             Column{"score", &Drift::score}, Column{"verdict", &Drift::verdict});
}

void rounded_layout(auto& file, const std::string& group, auto& vectors, std::size_t width) {
  file.array(group + "vectors", vectors.values, width);
  file.array(group + "scales", vectors.scales);
  file.array(group + "lengths", vectors.lengths);
  file.array(group + "frame_lengths", vectors.frame_lengths);
}

std::string group_of(std::size_t row) { return fmt::format("epochs/{}/", row); }

}  // namespace

void write_space(const fs::path& file, const Space& space) {
  Writer writer{file, space_kind};
  space_layout(writer, space, [] { return true; });
  writer.commit();
}

Space read_space(const fs::path& file, std::size_t most_words) {
  return set_aside_if_damaged(file, [&] {
    Reader reader{file, space_kind};
    Space space;
    space_layout(reader, space, [&] {
      space.vocabulary = space.words.size();
      if (most_words >= space.words.size()) return true;
      space.words.resize(most_words);
      if (!space.counts.empty()) space.counts.resize(most_words);
      if (!space.noise.empty()) space.noise.resize(most_words);
      reader.select(0, most_words);
      return false;
    });
    return space;
  });
}

void write_space_list(const fs::path& file, const SpaceList& list) {
  Writer writer{file, list_kind};
  list_layout(writer, list);
  writer.commit();
}

SpaceList read_space_list(const fs::path& file) {
  Reader reader{file, list_kind};
  SpaceList list;
  list_layout(reader, list);
  return list;
}

AlignmentWriter::AlignmentWriter(const fs::path& file) : writer_{file, alignment_kind} {}

void AlignmentWriter::add(std::size_t row, const Space& space, const std::vector<float>& map,
                          const RoundedVectors& vectors) {
  const auto group = group_of(row);
  const auto width = static_cast<std::size_t>(space.width);
  writer_.text(group + "words", fmt::format("\n{}\n", fmt::join(space.words, "\n")));
  writer_.array(group + "counts", space.counts);
  writer_.array(group + "map", map, width);
  rounded_layout(writer_, group, vectors, width);
}

void AlignmentWriter::finish(const Alignment& alignment, const std::vector<Drift>& overall) {
  alignment_layout(writer_, alignment);
  overall_table(writer_, overall);
  writer_.commit();
}

Alignment read_alignment(const fs::path& file) {
  Reader reader{file, alignment_kind};
  Alignment alignment;
  alignment_layout(reader, alignment);
  return alignment;
}

std::vector<Drift> read_overall_drift(const fs::path& file) {
  Reader reader{file, alignment_kind};
  std::vector<Drift> drifts;
  overall_table(reader, drifts);
  return drifts;
}

AlignedReader::AlignedReader(const fs::path& file, std::size_t row)
    : reader_{file, alignment_kind}, group_{group_of(row)} {}

std::string AlignedReader::words() {
  std::string words;
  reader_.text(group_ + "words", words);
  return words;
}

std::vector<float> AlignedReader::map() {
  std::vector<float> map;
  reader_.array(group_ + "map", map);
  return map;
}

std::vector<std::uint64_t> AlignedReader::counts() {
  std::vector<std::uint64_t> counts;
  reader_.array(group_ + "counts", counts);
  return counts;
}

RoundedVectors AlignedReader::vectors(std::size_t first, std::size_t count) {
  RoundedVectors vectors;
  reader_.select(first, count);
  rounded_layout(reader_, group_, vectors, 1);
  reader_.select_all();
  return vectors;
}

}  // namespace sensedrift::store
