#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "sensedrift/query/space_view.hpp"

namespace sensedrift::query {

struct NeighbourQuestion {
  std::string word;
  std::size_t count = 10;
  std::optional<std::size_t> among;
  std::string from;  ///< Epochs. Empty for the first and the last that have the word, and are large enough if any is.
  std::string to;
  std::string axis;  ///< "bad,evil:good,kind", or empty.
};

struct EpochNeighbours {
  bool has_word = false;
  std::uint64_t uses = 0;
  std::vector<Neighbour> nearest;
  std::vector<Neighbour> in_its_place;  ///< Where the word stands in the epoch `Neighbourhood::to`.
  float along_axis = not_available;     ///< In standard deviations of the epoch's words, from their mean.
};

struct Neighbourhood {
  std::string word;
  std::string axis;
  std::vector<EpochNeighbours> epochs;  ///< For each space.
  std::size_t from = 0;
  std::size_t to = 0;
  float distance = 0;
  std::vector<Neighbour> came;  ///< Among the nearest of one of those two, and far from that in the other.
  std::vector<Neighbour> went;
};

Neighbourhood find_neighbours(const SpaceView& view, const NeighbourQuestion& question, int threads);

void print_neighbours(std::ostream& out, const Alignment& alignment, const Neighbourhood& found);
void print_neighbour_table(std::ostream& out, const Alignment& alignment, const Neighbourhood& found);

/// Which epochs are too small, how well the maps fit, and the words that moved most.
void print_alignment(std::ostream& out, const store::RunFolder& folder);

}  // namespace sensedrift::query
