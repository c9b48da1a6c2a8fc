#include "sensedrift/spaces/frame.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/parallel.hpp"
#include "sensedrift/spaces/anchors.hpp"

namespace sensedrift::spaces {
namespace {

constexpr float least_reliability = 0.25F;

/// The one with most words of text, or else of vocabulary, or else the latest.
std::size_t base_of(std::span<const SpaceEntry> entries, const ReadSpace& read) {
  std::size_t base = 0;
  double most = 0;
  for (std::size_t row = 0; row < entries.size(); ++row) {
    const auto vocabulary = static_cast<double>(read(entries[row], 1).vocabulary);
    const double words = std::isnan(entries[row].words) ? vocabulary : entries[row].words;
    if (words < most || vocabulary == 0) continue;
    most = words;
    base = row;
  }
  return base;
}

MapKind better_kind(std::span<const Fit> fits) {
  std::array<double, 2> sums{};
  for (const auto& fit : fits) {
    if (!std::isnan(fit.errors[0])) sums = {sums[0] + fit.errors[0], sums[1] + fit.errors[1]};
  }
  return sums[1] < sums[0] ? MapKind::affine : MapKind::orthogonal;
}

}  // namespace

Frame make_frame(std::span<const SpaceEntry> entries, const ReadSpace& read, std::optional<MapKind> kind,
                 const std::set<std::string>& listed, int threads) {
  const auto most_words = listed.empty() ? most_candidates : -1UL;
  const auto base_row = base_of(entries, read);
  const auto base = read(entries[base_row], most_words);
  std::vector<Fit> fits(entries.size());
  std::vector<AlignedSpace> all(entries.size());
  parallel_for(entries.size(), threads, [&](std::size_t row) {
    const auto space = read(entries[row], most_words);
    all[row] = {entries[row], space.vocabulary, space.reliability};
    if (space.words.empty()) return;
    if (space.width != base.width) {
      throw InputError{fmt::format("the space of {} has {} dimensions, and that of {} has {}.", entries[row].name,
                                   space.width, entries[base_row].name, base.width),
                       "Train all epochs with the same number."};
    }
    if (row != base_row && kind != MapKind::none) fits[row] = fit_to_base(space, base, listed);
  });
  const auto chosen = kind.value_or(better_kind(fits));
  Frame frame;
  for (std::size_t row = 0; row < entries.size(); ++row) {
    auto& space = all[row];
    const bool is_mapped = row != base_row && chosen != MapKind::none;
    if (is_mapped && fits[row].anchors.empty() && space.vocabulary > 0 && !listed.empty()) {
      throw InputError{
          fmt::format("fewer than three of the --anchors are in both {} and {}.", space.name, entries[base_row].name),
          "List some hundreds of common words, or give --anchors none to have them found."};
    }
    if (space.vocabulary == 0 || (is_mapped && fits[row].anchors.empty())) {
      frame.left_out.push_back(space.name);
      continue;
    }
    auto& map = frame.maps.emplace_back();
    if (is_mapped) map = std::move(fits[row].maps.at(static_cast<std::size_t>(space.map = chosen)));
    if (!is_mapped && chosen != MapKind::none) map = {Vectors::Identity(base.width, base.width), -origin_of(base)};
    space.anchors = static_cast<std::uint32_t>(fits[row].anchors.size());
    space.errors = fits[row].errors;
    space.is_too_small = space.reliability < least_reliability ? 1 : 0;
    frame.anchors.push_back(std::move(fits[row].anchors));
    frame.alignment.spaces.push_back(std::move(space));
  }
  return frame;
}

std::vector<std::uint32_t> usable_rows(const Alignment& alignment) {
  std::vector<std::uint32_t> all, usable;
  for (const auto& space : alignment.spaces) {
    all.push_back(static_cast<std::uint32_t>(all.size()));
    if (space.is_too_small == 0) usable.push_back(all.back());
  }
  return usable.size() < 2 ? all : usable;
}

RoundedVectors rounded(const VectorsView& vectors, const Eigen::VectorXf& frame_lengths) {
  RoundedVectors all{.frame_lengths = {frame_lengths.begin(), frame_lengths.end()}};
  all.values.resize(static_cast<std::size_t>(vectors.size()));
  for (auto* values = all.values.data(); const auto row : vectors.rowwise()) {
    const float scale = row.cwiseAbs().maxCoeff() / 127;
    all.scales.push_back(scale);
    all.lengths.push_back(row.norm());
    Eigen::Array<std::int8_t, 1, Eigen::Dynamic>::Map(values, row.size()) =
        (row.array() / scale).rint().cast<std::int8_t>();
    values += row.size();
  }
  return all;
}

}  // namespace sensedrift::spaces
