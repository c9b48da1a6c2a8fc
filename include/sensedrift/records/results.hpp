#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "sensedrift/records/catalog.hpp"
#include "sensedrift/records/tags.hpp"

/// What `reduce` finds; docs/statistics.md defines the figures. Every table is sorted by word. `word`, `*sense` and
/// `epoch` are rows of `words`, `senses` and `epochs`.
namespace sensedrift {

/// Stands for a figure that cannot be had. It is an empty cell in the tables.
constexpr double not_available = std::numeric_limits<double>::quiet_NaN();

constexpr std::uint32_t no_epoch = 0xFFFF'FFFF;

struct Epoch {
  std::string name;
  Day first_day = 0;
  Day last_day = 0;
  double time = 0;  ///< In years: where its shares stand in a trend.
  double documents = not_available;
  double words = not_available;
};

/// The first and the last of some epochs in a row.
using EpochRange = std::array<std::uint32_t, 2>;

/// "1850", or "1850..1890".
std::string name_among(const auto& epochs, EpochRange range) {
  return epochs[range[0]].name + (range[0] == range[1] ? "" : ".." + epochs[range[1]].name);
}

constexpr bool is_within(std::uint32_t epoch, EpochRange range) { return epoch >= range[0] && epoch <= range[1]; }

// The numbers of these three are stored in files.
enum class Verdict : std::uint8_t { undecidable, stable, changed };
enum class Direction : std::uint8_t { stable, rising, falling };
enum class EventKind : std::uint8_t { birth, death, split, merge };

constexpr const char* name_of(Verdict verdict) {
  return std::array{"undecidable", "stable", "changed"}.at(static_cast<std::size_t>(verdict));
}
constexpr const char* name_of(Direction direction) {
  return std::array{"stable", "rising", "falling"}.at(static_cast<std::size_t>(direction));
}
constexpr const char* name_of(EventKind kind) {
  return std::array{"birth", "death", "split", "merge"}.at(static_cast<std::size_t>(kind));
}
constexpr Direction direction_of(double gain) { return gain > 0 ? Direction::rising : Direction::falling; }

struct WordSummary : TaggedWord {
  double uses = 0;             ///< As a word of its own.
  double function_uses = 0;    ///< As a function word.
  double name_uses = 0;        ///< As a name, or in one.
  double expression_uses = 0;  ///< In a fixed expression.
  double other_uses = 0;       ///< Those of `uses` that are in no sense of the inventory.
  std::uint32_t epochs = 0;    ///< In which it has uses with a sense.
  Verdict verdict = Verdict::undecidable;
  double detectable = not_available;  ///< The size of the smallest change that would have been found.
  EpochRange reference{};
  EpochRange focus{};  ///< The scores compare these epochs with `reference`.
  double score = not_available;
  double novelty = not_available;
  double jsd = not_available;
  double apd = not_available;
  double prt = not_available;

  [[nodiscard]] bool has_senses() const { return uses > other_uses; }
  [[nodiscard]] bool has_trend() const { return has_senses() && epochs > 1; }
  [[nodiscard]] const char* status() const {
    if (has_senses()) return epochs == 1 ? "one epoch" : "fitted";
    return occurs != 0 ? "no senses" : "absent";
  }
};

/// The uses of a word that are counted apart.
struct KindCount {
  std::uint32_t word = 0;
  Pos kind = Pos::unknown;
  std::uint32_t epoch = 0;
  double count = 0;
  double share = 0;  ///< Of all its uses in the epoch.
};

struct Share {
  std::uint32_t sense = 0;
  std::uint32_t epoch = 0;
  double count = 0;
  double raw_share = 0;
  double share = 0;
  double fitted = 0;
  double low = not_available;  ///< The 95% interval of `fitted`.
  double high = not_available;
};

struct Change {
  std::uint32_t epoch = 0;
  std::uint32_t old_sense = 0;
  std::uint32_t new_sense = 0;
  EpochRange interval{};
  double size = 0;
  double q = not_available;
  std::uint32_t rank = 0;  ///< 1 for the largest.
  /// Means over the uses of the old sense while it leads, and over those of the new one.
  std::array<double, 2> similarity{not_available, not_available};
  std::array<double, 2> confidence{not_available, not_available};
};

/// A rise or a fall of a sense that has no part in a change.
struct Shift {
  std::uint32_t sense = 0;
  std::uint32_t epoch = 0;
  double before = 0;
  double after = 0;
  double q = 0;

  [[nodiscard]] Direction direction() const { return direction_of(after - before); }
};

struct Event {
  EventKind kind = EventKind::birth;
  /// The one that is born or dies. Or the two parts, and their whole if that is a sense of its own.
  std::array<std::uint32_t, 3> senses{no_row, no_row, no_row};
  std::uint32_t epoch = 0;  ///< The first after it.
  EpochRange interval{};
  /// Before and after: the share of the sense, of the whole, or else of the uses that lie between the parts,
  std::array<double, 2> shares{};
  std::array<double, 2> uses{};  ///< and the tagged uses among which that was seen.
  double q = 0;
};

/// Two senses that cooperate. Those that are linked by such pairs are a family.
struct Pair {
  std::uint32_t sense = 0;
  std::uint32_t other_sense = 0;
  double similarity = 0;
  double correlation = 0;
  double q = not_available;
  std::uint32_t family = 0;                 ///< Its first sense.
  Direction direction = Direction::stable;  ///< Of the family.
};

/// Of a sense's share in `Results::next_epoch`.
struct Forecast {
  std::uint32_t sense = 0;
  double share = 0;
  double low = 0;
  double high = 0;
};

struct Results {
  std::uint64_t made_from = 0;
  std::uint64_t plan = 0;             ///< `Plan::made_from`; 0 for results from counts.
  std::uint64_t tags = 0;             ///< The same of the `Tags`.
  std::string part;                   ///< The value of the --split column that its documents have; empty for all.
  float false_discovery_rate = 0;     ///< 0 under the paper's rule, which tests nothing.
  std::int32_t least_confidence = 0;  ///< Of the uses that count, in thousandths.
  std::string next_epoch;
  std::vector<std::string> settings;  ///< Those that shape only results, each like "fdr=0.05".
  std::vector<ShardEntry> shards;
  std::vector<std::uint32_t> epoch_of_document;  ///< `no_epoch` for one that is left out.
  std::vector<Epoch> epochs;
  std::vector<WordSummary> words;
  std::vector<SenseSummary> senses;  ///< As in `Tags`. One whose uses are all left out has no shares.
  std::vector<Share> shares;
  std::vector<KindCount> kinds;
  std::vector<Change> changes;
  std::vector<Shift> shifts;
  std::vector<Event> events;
  std::vector<Pair> pairs;
  std::vector<Forecast> forecasts;

  [[nodiscard]] bool is_tested() const { return false_discovery_rate > 0; }

  /// `no_epoch` if it does not count.
  [[nodiscard]] std::uint32_t epoch_of(const TaggedUse& use) const {
    return use.sense != no_sense && use.confidence < least_confidence ? no_epoch : epoch_of_document.at(use.document);
  }

  [[nodiscard]] bool is_grammatical(const Change& change) const {
    const auto &before = senses[change.old_sense].pos, &after = senses[change.new_sense].pos;
    return before != after && !before.empty() && !after.empty();
  }
  [[nodiscard]] const char* kind_of(const Change& change) const {
    return is_grammatical(change) ? "grammatical" : "semantic";
  }

  [[nodiscard]] std::string name_of(EpochRange range) const { return name_among(epochs, range); }

  /// As when no target is in the inventory, and none is induced.
  [[nodiscard]] bool has_only_other() const {
    return !senses.empty() &&
           std::ranges::all_of(senses, [](const SenseSummary& sense) { return sense.key == other_sense; });
  }
};

}  // namespace sensedrift
