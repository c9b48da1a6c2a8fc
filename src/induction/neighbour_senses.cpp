#include "sensedrift/induction/neighbour_senses.hpp"

#include <algorithm>
#include <map>

#include "sensedrift/records/tags.hpp"
#include "sensedrift/spaces/thesaurus.hpp"
#include "sensedrift/spaces/vectors.hpp"

namespace sensedrift::induction {
namespace {

using spaces::Feature;

/// Where the words stand in a text, some at a time so that their profiles fit in memory.
class Counter {
 public:
  Counter(const spaces::EpochText& text, bool has_documents)
      : text_{text}, rows_{spaces::rows_by_word(text.words)}, features_{spaces::telling_features(text, text.passages)} {
    for (const auto& passage : text.passages) documents_[passage.document] = 0;
    for (std::uint32_t next = 0; auto& [hash, number] : documents_) number = has_documents ? next++ : 0;
  }

  void count(std::span<const NeighbourSenses> words, std::uint32_t first, std::vector<NeighbourCount>& counts) const {
    std::vector<std::uint32_t> word_of(text_.words.size(), no_row);
    std::vector<std::vector<Profile>> profiles(words.size());
    for (std::uint32_t word = 0; word < words.size(); ++word) {
      if (!rows_.contains(words[word].word)) continue;
      word_of[static_cast<std::size_t>(rows_.at(words[word].word))] = word;
      for (const auto& sense : words[word].senses) {
        profiles[word].push_back(words[word].senses.size() > 1 ? profile_of(sense) : Profile{});
      }
    }
    std::map<std::array<std::uint32_t, 4>, std::uint32_t> found;
    spaces::PassageReader reader{text_};
    for (const auto& passage : text_.passages) {
      const auto rows = reader.read(passage);
      const auto document = documents_.at(passage.document);
      for (std::size_t at = 0; at < rows.size(); ++at) {
        if (rows[at] == spaces::EpochText::sentence_end || word_of[rows[at]] == no_row) continue;
        const auto [sense, rival] = best_two(profiles[word_of[rows[at]]], rows, at);
        if (sense != no_row) ++found[{first + word_of[rows[at]], document, sense, rival}];
      }
    }
    for (const auto& [key, uses] : found) counts.push_back({key[0], key[1], key[2], key[3], uses});
  }

 private:
  /// For each feature, the share of a sense's neighbours that have it.
  using Profile = boost::unordered_flat_map<Feature, float>;

  [[nodiscard]] Profile profile_of(std::span<const std::string> neighbours) const {
    Profile profile;
    float present = 1;  // one that has no features, so that a single neighbour is not a whole sense
    for (const auto& neighbour : neighbours) {
      const auto row = rows_.find(neighbour);
      if (row == rows_.end() || row->second >= std::ssize(features_)) continue;
      ++present;
      for (const auto feature : features_[static_cast<std::size_t>(row->second)]) ++profile[feature];
    }
    for (auto& [feature, share] : profile) share /= present;
    return profile;
  }

  static std::array<std::uint32_t, 2> best_two(std::span<const Profile> senses, std::span<const std::uint32_t> rows,
                                               std::size_t at) {
    constexpr float nearly_as_well = 0.5F;
    if (senses.size() == 1) return {0, 0};
    std::array<std::pair<float, std::uint32_t>, 2> best{{{0.F, no_row}, {0.F, no_row}}};
    for (std::uint32_t sense = 0; sense < senses.size(); ++sense) {
      float score = 0;
      spaces::for_each_feature(rows, at, [&](Feature feature) {
        if (const auto found = senses[sense].find(feature); found != senses[sense].end()) score += found->second;
      });
      if (score > best[1].first) best[1] = {score, sense};
      if (best[1].first > best[0].first) std::swap(best[0], best[1]);
    }
    return {best[0].second, best[1].first > nearly_as_well * best[0].first ? best[1].second : best[0].second};
  }

  const spaces::EpochText& text_;
  spaces::RowsByWord rows_;
  std::vector<std::vector<Feature>> features_;
  std::map<std::uint64_t, std::uint32_t> documents_;
};

}  // namespace

std::vector<NeighbourCount> count_senses(const spaces::EpochText& text, std::span<const NeighbourSenses> words,
                                         bool has_documents) {
  constexpr std::uint32_t at_once = 1000;
  const Counter counter{text, has_documents};
  std::vector<NeighbourCount> counts;
  for (std::uint32_t first = 0; first < words.size(); first += at_once) {
    counter.count(words.subspan(first, std::min<std::size_t>(at_once, words.size() - first)), first, counts);
  }
  return counts;
}

}  // namespace sensedrift::induction
