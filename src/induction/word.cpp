#include "sensedrift/induction/word.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/maths/statistics.hpp"

namespace sensedrift::induction {
namespace {

using Eigen::Index;
using maths::Points;
using Sketch = Eigen::Matrix<std::int8_t, sketch_size, 1>;
using Direction = Eigen::Matrix<float, sketch_size, 1>;

Eigen::RowVectorXf unit_vector(std::span<const std::int8_t> vector) {
  return Eigen::RowVectorX<std::int8_t>::Map(vector.data(), std::ssize(vector)).cast<float>().eval().normalized();
}

struct Member {
  const SampledUse* sampled = nullptr;
  float similarity = 0;
};

/// The most frequent of some values; the lowest, of those that tie.
template <class Value>
Value commonest(std::span<const Member> members, const auto& value_of) {
  std::map<Value, std::size_t> counts;
  for (const auto& member : members) ++counts[value_of(member.sampled->use)];
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

class Word {
 public:
  Word(std::vector<SampledUse> uses, Grain grain) : uses_{std::move(uses)} {
    std::ranges::sort(uses_, {}, [](const SampledUse& own) {
      return std::tie(own.use.lot, own.vector, own.use.shard, own.use.word);
    });
    Points points{std::ssize(uses_), std::ssize(uses_.front().vector)};
    std::vector<Circumstances> circumstances;
    for (const auto& use : uses_) {
      points.row(std::ssize(circumstances)) = unit_vector(use.vector);
      circumstances.push_back(use.circumstances);
      for (const auto& word : use.context) ++contexts_[word.form];
    }
    const auto found = find_clusters(points, circumstances, grain);
    for (const auto centroid : found.centroids.rowwise()) {
      clusters.emplace_back().centroid = {centroid.begin(), centroid.end()};
    }
    members_.resize(clusters.size());
    for (Index row = 0; const auto cluster : found.cluster_of) {
      members_[static_cast<std::size_t>(cluster)].push_back(
          {&uses_[static_cast<std::size_t>(row)], points.row(row).dot(found.centroids.row(cluster))});
      ++row;
    }
    for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster) {
      std::ranges::stable_sort(members_[cluster], std::greater{}, &Member::similarity);
      describe(clusters[cluster], members_[cluster]);
    }
  }

  void propose(std::size_t number) {
    auto& cluster = clusters[number];
    const auto& members = members_[number];
    for (const auto& member : members) {
      const auto& use = member.sampled->use;
      cluster.proposed.push_back({0, use.document, use.offset, use.weight});
    }
    // The edge of a cluster holds strays, and the earliest of all its uses would often be one.
    const auto clear = std::span{members}.first(members.size() - members.size() / 4);
    const auto& earliest = *std::ranges::min(clear, {}, [](const Member& member) {
                              return std::tie(member.sampled->day, member.sampled->use.shard, member.sampled->use.word);
                            }).sampled;
    cluster.earliest = earliest.use;
    cluster.earliest_day = earliest.day;
    cluster.clear = clear.back().similarity;
    cluster.screen = screen_for(members);
  }

  /// A cluster that hangs on one neighbour is a longer word or a name, whose rise says nothing of this word's meaning.
  void mark_expressions() {
    for (auto&& [cluster, members] : std::views::zip(clusters, members_)) {
      std::map<std::string_view, std::size_t> counts{{"", 0}};
      for (const auto& member : members) {
        for (const auto& pair : member.sampled->pairs) ++counts[pair];
      }
      const auto [pair, count] = *std::ranges::max_element(counts, {}, [](const auto& own) { return own.second; });
      if (4 * count >= 3 * members.size()) cluster.expression = pair;
    }
    // A word keeps one sense.
    if (!std::ranges::contains(clusters, "", &Cluster::expression)) clusters.front().expression.clear();
  }

  std::vector<Cluster> clusters;

 private:
  void describe(Cluster& cluster, std::span<const Member> members) const {
    cluster.pos = commonest<Pos>(members, [](const Use& use) { return use.pos; });
    cluster.nearest = commonest<std::uint16_t>(members, [](const Use& use) { return use.candidates.front(); });
    for (const auto& member : members) {
      const auto& use = member.sampled->use;
      cluster.uses += use.weight;
      cluster.fit += static_cast<float>(std::ranges::max(use.similarities)) * similarity_unit;
    }
    cluster.fit /= static_cast<float>(members.size());
    cluster.contexts = distinctive_words(members);
    cluster.typical = typical_uses(members);
  }

  /// By local mutual information, against the word's other uses or the text at large, whichever has more of each.
  [[nodiscard]] std::vector<std::string> distinctive_words(std::span<const Member> members) const {
    constexpr std::size_t most = 8;
    constexpr double least_lift = 1.25;
    struct Seen {
      double count = 0;
      double by_chance = 0;
    };
    boost::unordered_flat_map<std::string_view, Seen> seen;
    for (const auto& member : members) {
      for (const auto& word : member.sampled->context) {
        auto& own = seen[word.form];
        own.count += 1;
        own.by_chance += word.frequency * static_cast<double>(std::min(member.sampled->sentence_words, 16U));
      }
    }
    const auto inside = static_cast<double>(members.size());
    const auto outside = static_cast<double>(uses_.size()) - inside;
    std::vector<std::pair<double, std::string_view>> scored;
    for (const auto& [form, own] : seen) {
      const double elsewhere = outside == 0 ? 0 : (contexts_.find(form)->second - own.count + 0.5) / (outside + 1);
      const double lift = own.count / inside / std::max(elsewhere, own.by_chance / own.count);
      if (own.count > 1 && lift > least_lift) scored.emplace_back(-own.count * std::log(lift), form);
    }
    std::ranges::sort(scored);
    std::vector<std::string> words;
    for (const auto& [score, form] : scored | std::views::take(most)) words.emplace_back(form);
    return words;
  }

  /// Near the centroid, from different documents, and of a length that can be read at a glance, if there are such.
  static std::vector<Use> typical_uses(std::span<const Member> members) {
    constexpr std::size_t most = 3;
    std::vector<Use> typical;
    for (const bool is_choosy : {true, false}) {
      for (const auto& member : members.first(std::max(members.size() / 4, std::min(members.size(), most)))) {
        const auto& use = member.sampled->use;
        const bool is_readable = member.sampled->sentence_words >= 6 && member.sampled->sentence_words <= 40;
        const bool is_new = std::ranges::none_of(typical, [&](const Use& other) {
          const bool is_alike = other.document == use.document || other.lot == use.lot;
          return is_choosy ? is_alike : other.document == use.document && other.offset == use.offset;
        });
        if (typical.size() < most && is_new && (is_readable || !is_choosy)) typical.push_back(use);
      }
    }
    return typical;
  }

  [[nodiscard]] Screen screen_for(std::span<const Member> members) const {
    const auto sketch = [](const SampledUse& own) -> Direction {
      return Sketch::Map(own.use.sketch.data()).cast<float>();
    };
    Screen screen;
    auto direction = Direction::Map(screen.direction.data());
    for (const auto& member : members) direction += sketch(*member.sampled) / static_cast<float>(members.size());
    // A word with one cluster has no other uses to tell it from.
    for (const auto& use : std::span{uses_}.first(clusters.size() > 1 ? uses_.size() : 0)) {
      direction -= sketch(use) / static_cast<float>(uses_.size());
    }
    std::vector<double> along(members.size());
    std::ranges::transform(members, along.begin(), [&](const Member& own) { return screen.along(own.sampled->use); });
    std::ranges::sort(along);
    screen.least = static_cast<float>(along[along.size() / 4]);
    return screen;
  }

  std::vector<SampledUse> uses_;
  StringMap<double> contexts_;
  std::vector<std::vector<Member>> members_;  ///< The nearest to the centroid first.
};

}  // namespace

float Screen::along(const Use& use) const {
  return Direction::Map(direction.data()).dot(Sketch::Map(use.sketch.data()).cast<float>());
}

std::vector<Cluster> induce_senses(std::vector<SampledUse> uses, Grain grain) {
  if (uses.empty()) return {};
  Word word{std::move(uses), grain};
  word.mark_expressions();
  return std::move(word.clusters);
}

std::vector<Cluster> propose_senses(std::vector<SampledUse> uses, std::span<const std::uint32_t> groups) {
  constexpr std::size_t fewest_uses = 10;
  constexpr float good_fit = 0.6F;
  if (uses.size() < fewest_uses) return {};
  Word word{std::move(uses), grain_of_proposals};
  const auto group_of = [&](const Cluster& own) {
    return own.nearest < groups.size() ? groups[own.nearest] : no_sense;
  };
  for (std::size_t number = 0; number < word.clusters.size(); ++number) {
    const auto& cluster = word.clusters[number];
    // A sense explains the one cluster that fits it best, and that only if it fits well.
    const bool has_rival = std::ranges::any_of(word.clusters, [&](const Cluster& other) {
      return group_of(other) == group_of(cluster) && other.fit > cluster.fit;
    });
    if (has_rival || cluster.fit < good_fit) word.propose(number);
  }
  return std::move(word.clusters);
}

bool is_clear_use(std::span<const float> vector, const Cluster& cluster, std::span<const Cluster> all) {
  const float similarity = maths::dot(vector, cluster.centroid);
  return similarity >= cluster.clear && std::ranges::none_of(all, [&](const Cluster& other) {
           return maths::dot(vector, other.centroid) > similarity;
         });
}

void label(Block& block, const Induction& induction) {
  std::vector<std::span<const float>> centroids;
  std::vector<std::size_t> senses;
  for (const auto& target : block.coverage.targets) {
    centroids.push_back(induction.vectors_of(target));
    senses.push_back(induction.senses_of(target).size());
  }
  for (auto& use : block.uses) {
    if (senses.at(use.target) == 0) continue;
    use.candidates.fill(no_sense);
    use.similarities.fill(0);
    if (senses[use.target] == 1 && !is_apart(use.pos)) use.candidates.front() = 0;
  }
  for (std::size_t row = 0; row < block.samples.size(); ++row) {
    auto& use = block.uses.at(block.samples[row].use);
    const auto vector = block.vector_of(row);
    const auto width = vector.size();
    const auto count = senses[use.target];
    // The vectors of another model say nothing of these senses.
    if (count == 0 || is_apart(use.pos) || centroids[use.target].size() != count * width) continue;
    const Eigen::VectorXf cosines =
        Points::Map(centroids[use.target].data(), static_cast<Index>(count), static_cast<Index>(width)) *
        unit_vector(vector).transpose();
    std::vector<std::uint16_t> order(count);
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint16_t sense) { return cosines[sense]; });
    for (std::size_t place = 0; place < std::min(count, most_candidates); ++place) {
      use.candidates.at(place) = order[place];
      use.similarities.at(place) =
          static_cast<std::int16_t>(std::lround(std::clamp(cosines[order[place]], -1.F, 1.F) / similarity_unit));
    }
  }
}

}  // namespace sensedrift::induction
