#include "sensedrift/query/space_view.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/parallel.hpp"
#include "sensedrift/base/spelling.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/query/run_view.hpp"
#include "sensedrift/store/records.hpp"
#include "sensedrift/store/spaces.hpp"

namespace sensedrift::query {
namespace {

using Eigen::Index;
using Rounded = Eigen::Matrix<std::int8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<const Rounded> rows_of(const RoundedVectors& vectors) {
  return {vectors.values.data(), std::ssize(vectors.scales), std::ssize(vectors.values) / std::ssize(vectors.scales)};
}

Eigen::Map<const Eigen::ArrayXf> array_of(const std::vector<float>& values) {
  return {values.data(), std::ssize(values)};
}

/// Of each vector with each probe.
Eigen::MatrixXf products(const RoundedVectors& vectors, const spaces::Vectors& probes) {
  const auto rows = rows_of(vectors);
  Eigen::MatrixXf all{rows.rows(), probes.rows()};
  Eigen::RowVectorXf restored{rows.cols()};
  for (Index row = 0; row < rows.rows(); ++row) {
    std::ranges::copy_n(&rows(row, 0), rows.cols(), restored.data());
    for (Index probe = 0; probe < probes.rows(); ++probe) all(row, probe) = restored.dot(probes.row(probe));
  }
  return array_of(vectors.scales).matrix().asDiagonal() * all;
}

std::vector<Neighbour> nearest(const Eigen::ArrayXf& cosines, std::span<const std::string_view> words,
                               std::size_t most) {
  std::vector<Index> rows(static_cast<std::size_t>(cosines.size()));
  std::ranges::iota(rows, 0);
  const auto best = std::span{rows}.first(std::min(most, rows.size()));
  std::ranges::partial_sort(rows, rows.begin() + std::ssize(best), {},
                            [&](Index row) { return std::pair{-cosines[row], row}; });
  std::vector<Neighbour> found;
  found.reserve(best.size());
  for (const auto row : best) {
    found.push_back({std::string{words[static_cast<std::size_t>(row)]}, std::min(cosines[row], 1.F)});
  }
  return found;
}

/// Rare words lie near anything by chance.
std::size_t usual_among(std::span<const std::uint64_t> counts, std::size_t vocabulary) {
  constexpr std::size_t fewest = 1000, most = 10'000;
  constexpr std::uint64_t often = 10;
  const auto frequent = std::ranges::lower_bound(counts, often - 1, std::greater{}) - counts.begin();
  return std::clamp(counts.empty() ? vocabulary : static_cast<std::size_t>(frequent), fewest, most);
}

/// Any part of the file may prove damaged, and only then does `align` know to make it again.
auto with_reader(const store::RunFolder& folder, std::size_t epoch, const auto& read) {
  return store::set_aside_if_damaged(folder.alignment(), [&] {
    store::AlignedReader reader{folder.alignment(), epoch};
    return read(reader);
  });
}

}  // namespace

Alignment read_alignment(const store::RunFolder& folder) {
  if (!std::filesystem::exists(folder.alignment())) {
    throw InputError{folder.root().string() + " has no aligned spaces.",
                     "Name the folder that --out named, after `sensedrift run` or `align` has finished."};
  }
  return store::read_alignment(folder.alignment());
}

SpaceView::SpaceView(store::RunFolder folder, int threads)
    : folder_{std::move(folder)}, alignment_{read_alignment(folder_)}, vocabularies_(alignment_.spaces.size()) {
  if (const auto list = store::if_sound(folder_.space_list(), store::read_space_list);
      list && list->id != alignment_.list) {
    throw InputError{"the spaces of " + folder_.root().string() + " have changed since they were aligned.",
                     "Run `sensedrift align --out` with this folder."};
  }
  parallel_for(vocabularies_.size(), threads, [&](std::size_t epoch) {
    vocabularies_[epoch] = with_reader(folder_, epoch, [](store::AlignedReader& reader) {
      return Vocabulary{reader.words(), reader.counts(), spaces::Map::from_values(reader.map())};
    });
  });
}

std::string SpaceView::find_word(const std::string& word) const {
  const auto is_known = [&](std::string_view spelled) {
    const auto line = fmt::format("\n{}\n", spelled);
    return std::ranges::any_of(vocabularies_, [&](const Vocabulary& own) { return own.words.contains(line); });
  };
  if (is_known(trim(word))) return std::string{trim(word)};
  auto standard = standard_spelling(folder_, unicode::fold(trim(word)));
  if (is_known(standard)) return standard;
  const auto all = split(
      std::ranges::max_element(vocabularies_, {}, [](const Vocabulary& own) { return own.words.size(); })->words, "\n");
  throw InputError{
      fmt::format("\"{}\" is in no space of {}: it is absent, or too rare.", word, folder_.root().string()),
      fmt::format("Spelled like it are {}.", some_of(spelled_like(standard, all)))};
}

std::optional<Placed> SpaceView::place(std::size_t epoch, const std::string& word) const {
  const auto& [words, counts, map] = vocabularies_[epoch];
  const auto at = words.find("\n" + word + "\n");
  if (at == std::string::npos) return std::nullopt;
  const auto row = static_cast<std::size_t>(std::ranges::count(std::string_view{words}.substr(0, at), '\n'));
  const auto stored = with_reader(folder_, epoch, [&](store::AlignedReader& reader) { return reader.vectors(row, 1); });
  const Eigen::RowVectorXf vector = rows_of(stored).cast<float>() * stored.scales[0];
  return Placed{counts.empty() ? 0 : counts[row], vector.normalized(), map(vector).normalized()};
}

InFrame SpaceView::in_frame(std::size_t epoch, std::span<const std::string> wanted) const {
  constexpr std::size_t most_frequent = 5000;
  const auto& [text, counts, map] = vocabularies_[epoch];
  const auto words = split(text, "\n");
  const auto frequent = std::min({usual_among(counts, words.size()), most_frequent, words.size()});
  spaces::RowsByWord row_of;
  for (const auto word : words) row_of.emplace(word, std::ssize(row_of));
  InFrame found{.frequent = static_cast<Index>(frequent)};
  auto taken = std::views::iota(Index{0}, found.frequent) | std::ranges::to<std::vector>();
  for (const auto& word : wanted) {
    const Index row = row_of.contains(word) ? row_of.at(word) : -1;
    found.rows.push_back(row < found.frequent ? row : std::ssize(taken));
    if (row >= found.frequent) taken.push_back(row);
  }
  const auto count = static_cast<std::size_t>(std::ranges::max(taken)) + 1;
  const auto stored =
      with_reader(folder_, epoch, [&](store::AlignedReader& reader) { return reader.vectors(0, count); });
  spaces::Vectors own{std::ssize(taken), rows_of(stored).cols()};
  for (const auto row : taken) {
    own.row(std::ssize(found.words)) = rows_of(stored).row(row).cast<float>() * array_of(stored.scales)[row];
    found.words.emplace_back(words[static_cast<std::size_t>(row)]);
  }
  found.units = spaces::unit(map(own));
  return found;
}

Found SpaceView::search(std::size_t epoch, const Probes& probes, std::size_t most,
                        std::optional<std::size_t> among) const {
  const auto& [all_words, counts, map] = vocabularies_[epoch];
  const auto vocabulary = alignment_.spaces[epoch].vocabulary;
  const auto rows = std::min(among.value_or(usual_among(counts, vocabulary)), vocabulary);
  const auto stored =
      with_reader(folder_, epoch, [&](store::AlignedReader& reader) { return reader.vectors(0, rows); });
  std::vector<std::string_view> words;
  for (auto rest = std::string_view{all_words}.substr(1); words.size() < rows;
       rest.remove_prefix(words.back().size() + 1)) {
    words.push_back(rest.substr(0, rest.find('\n')));
  }
  // A probe in the frame is taken back into the epoch's space, which spares mapping all its words.
  spaces::Vectors own = spaces::Vectors::Zero(probes.axis.size() > 0 ? 3 : 2, rows_of(stored).cols());
  Eigen::Array3f offsets = Eigen::Array3f::Zero();
  for (Index row = 0; const auto* probe : {&probes.own, &probes.in_frame, &probes.axis}) {
    const bool is_mapped = row > 0 && map.matrix.size() > 0;
    if (probe->size() > 0) own.row(row) = is_mapped ? Eigen::RowVectorXf{*probe * map.matrix.transpose()} : *probe;
    if (probe->size() > 0 && is_mapped) offsets[row] = probe->dot(map.bias);
    ++row;
  }
  const Eigen::ArrayXXf all = products(stored, own);
  const auto in_frame = [&](Index probe) -> Eigen::ArrayXf {
    return (all.col(probe) + offsets[probe]) / array_of(stored.frame_lengths).max(1e-20F);
  };
  Found found;
  if (probes.own.size() > 0) found.near_own = nearest(all.col(0) / array_of(stored.lengths), words, most);
  if (probes.in_frame.size() > 0) found.near_in_frame = nearest(in_frame(1), words, most);
  if (probes.axis.size() > 0) {
    found.axis_mean = in_frame(2).mean();
    found.axis_spread = std::sqrt((in_frame(2) - found.axis_mean).square().mean());
  }
  return found;
}

}  // namespace sensedrift::query
