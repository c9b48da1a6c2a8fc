#include "sensedrift/query/paths.hpp"

#include <algorithm>
#include <ranges>

#include "sensedrift/base/parallel.hpp"
#include "sensedrift/base/stop.hpp"
#include "sensedrift/maths/plane.hpp"

namespace sensedrift::query {
namespace {

using Eigen::Index;

struct Epoch {
  std::uint32_t row = 0;
  InFrame vectors;
  std::vector<std::size_t> askers;             ///< The words that take neighbours from it,
  std::vector<std::vector<Index>> neighbours;  ///< and those of each word.
};

std::vector<Epoch> usable_epochs(const Alignment& alignment) {
  constexpr std::size_t most = 24;  // more could not be told apart in a figure
  std::vector<Epoch> all;
  for (const auto [row, space] : std::views::enumerate(alignment.spaces)) {
    if (space.is_too_small == 0) all.push_back({static_cast<std::uint32_t>(row)});
  }
  if (all.size() <= most) return all;
  return std::views::iota(0UZ, most) |
         std::views::transform([&](std::size_t at) { return all[at * (all.size() - 1) / (most - 1)]; }) |
         std::ranges::to<std::vector>();
}

void find_neighbours(Epoch& epoch, std::span<const std::size_t> askers) {
  constexpr std::size_t count = 7;
  const auto& own = epoch.vectors;
  const auto rows =
      askers | std::views::transform([&](auto word) { return own.rows[word]; }) | std::ranges::to<std::vector>();
  const spaces::Vectors asked = own.units(rows, Eigen::placeholders::all);
  spaces::Vectors cosines = asked * own.units.topRows(own.frequent).transpose();
  for (const auto [at, word] : std::views::enumerate(askers)) {
    auto& found = epoch.neighbours[word];
    for (Index best = 0; found.size() < count && cosines.row(at).maxCoeff(&best) > -2; cosines(at, best) = -2) {
      if (best != own.rows[word]) found.push_back(best);
    }
  }
}

Path path_of(std::span<const Epoch> epochs, std::size_t word) {
  Path path;
  std::vector<float> values;
  const auto add = [&](std::vector<Station>& stations, const Epoch& epoch, Index row) {
    stations.push_back({epoch.vectors.words[static_cast<std::size_t>(row)], epoch.row});
    values.append_range(epoch.vectors.units.row(row));
  };
  for (const auto& epoch : epochs) {
    if (epoch.vectors.rows[word] >= 0) add(path.steps, epoch, epoch.vectors.rows[word]);
  }
  if (path.steps.size() < 2) return {};
  for (const auto& epoch : epochs) {
    for (const auto row : epoch.neighbours[word]) {
      const auto& name = epoch.vectors.words[static_cast<std::size_t>(row)];
      if (!std::ranges::contains(path.neighbours, name, &Station::word)) add(path.neighbours, epoch, row);
    }
  }
  const auto places = maths::on_main_plane(values, path.steps.size() + path.neighbours.size());
  for (auto place = places.begin(); auto* stations : {&path.steps, &path.neighbours}) {
    for (auto& station : *stations) std::tie(station.x, station.y) = *place++;
  }
  return path;
}

}  // namespace

std::vector<Path> find_paths(const SpaceView& view, std::span<const std::string> words, int threads) {
  std::vector<Path> paths(words.size());
  auto epochs = usable_epochs(view.alignment());
  if (epochs.size() < 2) return paths;
  parallel_for(epochs.size(), threads, [&](std::size_t at) {
    epochs[at].vectors = view.in_frame(epochs[at].row, words);
    epochs[at].neighbours.resize(words.size());
  });
  for (std::size_t word = 0; word < words.size(); ++word) {
    std::vector<Epoch*> own;
    for (auto& epoch : epochs) {
      if (epoch.vectors.rows[word] >= 0) own.push_back(&epoch);
    }
    if (own.size() < 2) continue;
    for (auto* epoch : {own.front(), own[own.size() / 2], own.back()}) {
      if (epoch->askers.empty() || epoch->askers.back() != word) epoch->askers.push_back(word);
    }
  }
  for (auto& epoch : epochs) {
    constexpr std::size_t at_once = 256;
    const auto groups = std::span{epoch.askers} | std::views::chunk(at_once);
    parallel_for(groups.size(), threads, [&](std::size_t at) {
      check_stop();
      find_neighbours(epoch, groups[static_cast<std::ptrdiff_t>(at)]);
    });
  }
  parallel_for(words.size(), threads, [&](std::size_t word) { paths[word] = path_of(epochs, word); });
  return paths;
}

}  // namespace sensedrift::query
