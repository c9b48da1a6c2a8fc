#include "sensedrift/spaces/cooccurrence.hpp"

namespace sensedrift::spaces {

Vectors count_cooccurrences(const EpochText& text, std::span<const Passage> passages,
                            std::span<const std::string> contexts, int window) {
  constexpr Index none = -1;
  const auto columns = rows_by_word(contexts);
  std::vector<Index> column_of;
  column_of.reserve(text.words.size());
  for (const auto& word : text.words) column_of.push_back(columns.contains(word) ? columns.at(word) : none);
  // A float stops counting at 17 million.
  using Counts = Eigen::Matrix<std::uint32_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  Counts counts = Counts::Zero(std::ssize(text.words), std::ssize(contexts));
  PassageReader reader{text};
  const auto reach = static_cast<std::size_t>(window);
  for (const auto& passage : passages) {
    const auto words = reader.read(passage);
    for (std::size_t left = 0; left < words.size(); ++left) {
      if (words[left] == EpochText::sentence_end) continue;
      for (auto right = left + 1; right <= left + reach && words[right] != EpochText::sentence_end; ++right) {
        if (column_of[words[right]] != none) ++counts(words[left], column_of[words[right]]);
        if (column_of[words[left]] != none) ++counts(words[right], column_of[words[left]]);
      }
    }
  }
  return counts.cast<float>();
}

}  // namespace sensedrift::spaces
