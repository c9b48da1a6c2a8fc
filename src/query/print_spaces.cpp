#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/ostream.h>
#include <fmt/ranges.h>

#include "sensedrift/base/unicode.hpp"
#include "sensedrift/io/table_writer.hpp"
#include "sensedrift/query/neighbours.hpp"
#include "sensedrift/store/spaces.hpp"

namespace sensedrift::query {
namespace {

std::string listed(const std::vector<Neighbour>& neighbours) {
  return neighbours.empty() ? "none"
                            : fmt::format("{}", fmt::join(neighbours | std::views::transform(&Neighbour::word), ", "));
}

void print_by_epoch(std::ostream& out, const Alignment& alignment, const auto& line_of) {
  std::size_t width = 0;
  for (const auto& space : alignment.spaces) width = std::max(width, space.name.size() + 1);
  for (std::size_t row = 0; const auto& space : alignment.spaces) {
    fmt::print(out, "{:<{}} {}\n", space.name + (space.is_too_small != 0 ? "*" : ""), width, line_of(row++));
  }
}

void print_maps(std::ostream& out, const Alignment& alignment) {
  std::array<double, 2> sums{};
  double count = 0;
  auto kind = MapKind::none;
  for (const auto& space : alignment.spaces) {
    if (std::isnan(space.errors[0])) continue;
    sums = {sums[0] + space.errors[0], sums[1] + space.errors[1]};
    ++count;
    kind = space.map;
  }
  if (count == 0) return;
  fmt::print(out, "Aligned by the {} map. Error on held-out anchors: orthogonal {:.3f}, affine {:.3f}.\n",
             name_of(kind), sums[0] / count, sums[1] / count);
}

}  // namespace

void print_neighbours(std::ostream& out, const Alignment& alignment, const Neighbourhood& found) {
  fmt::print(out, "{}: its uses and nearest words\n", found.word);
  print_by_epoch(out, alignment, [&](std::size_t row) {
    const auto& epoch = found.epochs[row];
    if (!epoch.has_word) return std::string{"absent, or too rare"};
    return epoch.uses == 0 ? listed(epoch.nearest)
                           : fmt::format("{:>7}  {}", with_commas(epoch.uses), listed(epoch.nearest));
  });
  const auto &from = alignment.spaces[found.from].name, &to = alignment.spaces[found.to].name;
  if (found.from != found.to) {
    fmt::print(out, "\nFrom {} to {}, a distance of {:.2f}\ncame  {}\nwent  {}\n", from, to, found.distance,
               listed(found.came), listed(found.went));
  }
  if (alignment.spaces.size() > 1) {
    fmt::print(out, "\nWhat stands where the \"{}\" of {} does\n", found.word, to);
    print_by_epoch(out, alignment, [&](std::size_t row) {
      auto some = found.epochs[row].in_its_place;
      some.resize(std::min<std::size_t>(some.size(), 5));
      return listed(some);
    });
  }
  if (!found.axis.empty()) {
    fmt::print(out, "\nAlong {}, in standard deviations of the epoch's words\n", found.axis);
    print_by_epoch(out, alignment, [&](std::size_t row) {
      return found.epochs[row].has_word ? fmt::format("{:+.2f}", found.epochs[row].along_axis) : "absent";
    });
  }
  if (std::ranges::contains(alignment.spaces, 1, &AlignedSpace::is_too_small)) {
    out << "\n* Too little text to rely on.\n";
  }
}

void print_neighbour_table(std::ostream& out, const Alignment& alignment, const Neighbourhood& found) {
  io::write_row(out, {"epoch", "relation", "word", "value"});
  for (std::size_t row = 0; row < found.epochs.size(); ++row) {
    const auto add = [&](const char* relation, const std::vector<Neighbour>& neighbours) {
      for (const auto& [word, value] : neighbours) {
        io::write_row(out, {alignment.spaces[row].name, relation, word, io::Cell::small(value)});
      }
    };
    const auto& epoch = found.epochs[row];
    add("near", epoch.nearest);
    if (row == found.from) add("went", found.went);
    if (row == found.to) add("came", found.came);
    add("in its place", epoch.in_its_place);
    if (!std::isnan(epoch.along_axis)) add("axis", {{found.word, epoch.along_axis}});
  }
}

void print_alignment(std::ostream& out, const store::RunFolder& folder) {
  const auto alignment = read_alignment(folder);
  std::vector<std::string> small;
  for (const auto& space : alignment.spaces) {
    if (space.is_too_small != 0) small.push_back(space.name);
  }
  if (alignment.spaces.size() == 1) {
    out << "Only one epoch has a space, so there is no drift.\n";
    return;
  }
  if (small.size() + 2 > alignment.spaces.size()) {
    fmt::print(out,
               "The epochs have too little text for their spaces to show a change ({} of {}). Longer ones may do "
               "(--epoch-years), or more --passes.\n",
               small.size(), alignment.spaces.size());
    return;
  }
  print_maps(out, alignment);
  if (!small.empty()) fmt::print(out, "Too little text for their spaces to show a change: {}.\n", some_of(small));
  auto drifts = store::read_overall_drift(folder.alignment());
  if (drifts.empty() || std::isnan(drifts[0].score)) return;
  std::ranges::stable_sort(drifts, std::greater{}, &Drift::score);
  std::vector<std::string> furthest;
  for (const auto& drift : drifts) {
    if (furthest.size() < 15 && unicode::has_letter(drift.word)) furthest.push_back(drift.word);
  }
  const auto changed = static_cast<std::uint64_t>(std::ranges::count(drifts, Verdict::changed, &Drift::verdict));
  const auto outcome = drifts[0].verdict == Verdict::undecidable
                           ? "no change can be told from noise"
                           : fmt::format("{} of {} moved further than noise explains", with_commas(changed),
                                         count_of(drifts.size(), "word"));
  fmt::print(out, "From {} to {}, {}.\nThe highest scores: {}\n", alignment.name_of(drifts[0].from),
             alignment.name_of(drifts[0].to), outcome, fmt::join(furthest, ", "));
}

}  // namespace sensedrift::query
