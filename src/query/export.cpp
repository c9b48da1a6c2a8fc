#include "sensedrift/query/export.hpp"

#include <algorithm>
#include <ranges>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/base/parallel.hpp"
#include "sensedrift/query/space_view.hpp"
#include "sensedrift/store/spaces.hpp"

namespace sensedrift::query {
namespace fs = std::filesystem;

std::vector<fs::path> export_spaces(const store::RunFolder& folder, const fs::path& target, spaces::Notation notation,
                                    bool is_aligned, int threads) {
  if (!fs::exists(folder.space_list())) {
    throw InputError{folder.root().string() + " has no spaces.",
                     "Name the folder that --out named, after `sensedrift embed` has finished."};
  }
  const auto list = store::read_space_list(folder.space_list());
  auto entries = list.spaces;
  if (is_aligned) {
    const auto alignment = fs::exists(folder.alignment()) ? read_alignment(folder) : Alignment{};
    if (alignment.list != list.id) {
      throw InputError{"the spaces of " + folder.root().string() + " are not aligned yet.",
                       "Run `sensedrift align`, or give --frame own."};
    }
    entries.assign(alignment.spaces.begin(), alignment.spaces.end());
  }
  std::vector<fs::path> files;
  for (auto name : entries | std::views::transform(&SpaceEntry::name)) {
    std::ranges::replace(name, '/', '_');
    files.push_back(target / (name + (notation == spaces::Notation::text ? ".txt" : ".bin")));
    if (fs::exists(files.back())) {
      throw InputError{files.back().string() + " exists.", "Name another folder, or remove it."};
    }
  }
  parallel_for(entries.size(), threads, [&](std::size_t row) {
    const auto space = store::read_space(folder.space(entries[row].id));
    if (space.words.empty()) return files[row].clear();
    const auto map =
        is_aligned ? spaces::Map::from_values(store::AlignedReader{folder.alignment(), row}.map()) : spaces::Map{};
    write_file(files[row], [&](std::ostream& out) {
      spaces::write_word2vec(out, space.words, map(spaces::rows_of(space)), notation);
    });
  });
  std::erase(files, fs::path{});
  return files;
}

}  // namespace sensedrift::query
