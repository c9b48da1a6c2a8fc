#include "sensedrift/query/neighbours.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/parallel.hpp"
#include "sensedrift/trends/epochs.hpp"

namespace sensedrift::query {
namespace {

using Places = std::vector<std::optional<Placed>>;

/// A neighbour that merely slips this many times down the list has not gone.
constexpr std::size_t slack = 5;

Places places_of(const SpaceView& view, const std::string& word, int threads) {
  Places places(view.alignment().spaces.size());
  parallel_for(places.size(), threads, [&](std::size_t epoch) { places[epoch] = view.place(epoch, word); });
  return places;
}

/// One for all epochs, so that a seed that some lack does not turn it.
Eigen::RowVectorXf axis_of(const SpaceView& view, const std::string& text, int threads) {
  const auto poles = split(text, ":");
  if (poles.size() != 2 || split(poles[0], ", ").empty() || split(poles[1], ", ").empty()) {
    throw InputError{fmt::format("--axis cannot be \"{}\".", text),
                     "Give the words of its two ends: bad,evil:good,kind"};
  }
  Eigen::RowVectorXf axis;
  for (float sign = -1; const auto pole : poles) {
    const auto seeds = split(pole, ", ");
    for (const auto seed : seeds) {
      Eigen::RowVectorXf sum;
      for (const auto& place : places_of(view, view.find_word(std::string{seed}), threads)) {
        if (place) sum = sum.size() == 0 ? place->in_frame : (sum + place->in_frame).eval();
      }
      if (axis.size() == 0) axis.setZero(sum.size());
      axis += sign * sum.normalized() / static_cast<float>(seeds.size());
    }
    sign = 1;
  }
  if (axis.norm() < 1e-4F) throw InputError{"the two ends of --axis are the same.", "Give each end words of its own."};
  return axis.normalized();
}

std::pair<std::size_t, Placed> end_of(const Alignment& alignment, const Places& places,
                                      const NeighbourQuestion& question, bool is_last) {
  const auto& asked = is_last ? question.to : question.from;
  const auto epochs = epochs_of(alignment.spaces);
  const auto range =
      asked.empty() ? EpochRange{0, no_epoch} : trends::epochs_named(epochs, asked, is_last ? "--to" : "--from");
  for (const bool takes_small : {false, true}) {
    for (std::uint32_t step = 0; step < places.size(); ++step) {
      const auto row = is_last ? static_cast<std::uint32_t>(places.size()) - 1 - step : step;
      const auto& place = places[row];
      if (place && is_within(row, range) && (takes_small || alignment.spaces[row].is_too_small == 0)) {
        return {row, *place};
      }
    }
  }
  throw InputError{fmt::format("\"{}\" is absent from {}, or too rare there.", question.word, asked),
                   "Without --from and --to, its first and last epochs are taken."};
}

std::vector<Neighbour> only_in(const std::vector<Neighbour>& own, const std::vector<Neighbour>& other,
                               std::size_t count) {
  std::vector<Neighbour> only;
  for (const auto& neighbour : std::span{own}.first(std::min(count, own.size()))) {
    if (!std::ranges::contains(other, neighbour.word, &Neighbour::word)) only.push_back(neighbour);
  }
  return only;
}

}  // namespace

Neighbourhood find_neighbours(const SpaceView& view, const NeighbourQuestion& question, int threads) {
  Neighbourhood found{view.find_word(question.word), question.axis};
  const auto places = places_of(view, found.word, threads);
  const auto first = end_of(view.alignment(), places, question, false),
             last = end_of(view.alignment(), places, question, true);
  found.from = first.first;
  found.to = last.first;
  found.distance = spaces::distances(first.second.in_frame, last.second.in_frame)[0];
  const auto axis = question.axis.empty() ? Eigen::RowVectorXf{} : axis_of(view, question.axis, threads);
  found.epochs.resize(places.size());
  parallel_for(places.size(), threads, [&](std::size_t epoch) {
    const auto& place = places[epoch];
    const Probes probes{place ? place->own : Eigen::RowVectorXf{}, last.second.in_frame, axis};
    auto near = view.search(epoch, probes, slack * question.count + 1, question.among);
    std::erase_if(near.near_own, [&](const Neighbour& other) { return other.word == found.word; });
    auto& own = found.epochs[epoch] = {place.has_value(), place ? place->uses : 0, std::move(near.near_own),
                                       std::move(near.near_in_frame)};
    if (place && axis.size() > 0) own.along_axis = (place->in_frame.dot(axis) - near.axis_mean) / near.axis_spread;
  });
  found.came = only_in(found.epochs[found.to].nearest, found.epochs[found.from].nearest, question.count);
  found.went = only_in(found.epochs[found.from].nearest, found.epochs[found.to].nearest, question.count);
  for (auto& epoch : found.epochs) {
    for (auto* list : {&epoch.nearest, &epoch.in_its_place}) list->resize(std::min(list->size(), question.count));
  }
  return found;
}

}  // namespace sensedrift::query
