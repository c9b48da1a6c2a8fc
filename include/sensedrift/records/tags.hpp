#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sensedrift/records/block.hpp"
#include "sensedrift/records/pos.hpp"

/// Every use with its sense, sorted by word. Epochs, filters and trends change nothing here.
namespace sensedrift {

/// The key of the sense that takes the uses that fit none of the inventory's.
constexpr std::string_view other_sense = "other";

constexpr double thousandth = 0.001;
constexpr std::size_t likely_senses = 4;
constexpr float gap_unit = 0.25F;
constexpr std::uint32_t no_row = 0xFFFF'FFFF;

/// They are stored by word and then by time.
struct TaggedUse {
  std::uint32_t document = 0;  ///< In `Catalog::documents`.
  std::uint32_t shard = 0;     ///< In `Plan::shards`.
  std::uint32_t word = 0;      ///< In `Shard::words`.
  float weight = 1;
  std::uint16_t sense = no_sense;  ///< Counted from `TaggedWord::first_sense`. None if it is counted apart.
  std::uint16_t right = no_sense;  ///< What the user's checked sample says.
  std::int16_t similarity = 0;     ///< These two in thousandths.
  std::int16_t confidence = 0;
  /// The senses that it fits best, with `sense` among them; filled up with `no_sense`.
  std::array<std::uint16_t, likely_senses> likely{no_sense, no_sense, no_sense, no_sense};
  std::array<std::uint8_t, likely_senses>
      gaps{};  ///< How far the logarithm of each one's likelihood is below the best.
  std::uint8_t words = 1;
  Pos kind = Pos::unknown;  ///< Of a use that is counted apart.
};

/// A group of senses, under the key of its most used.
struct SenseSummary {
  std::uint32_t word = 0;
  std::string key;
  std::string pos;
  std::string gloss;  ///< Of all senses of the group, with " | " between them.
  std::string label;
  std::string keys;  ///< With spaces between them.
  std::string usage;
};

struct TaggedWord {
  std::string word;
  std::uint8_t occurs = 0;  ///< 1 if some form of it does, if only as another lemma's.
  std::uint32_t first_sense = 0;
  std::uint32_t sense_count = 0;
  std::uint64_t first_use = 0;
  std::uint64_t use_count = 0;
};

/// Without the uses, which are read a few words at a time.
struct Tags {
  std::uint64_t made_from = 0;
  std::uint64_t checked = 0;  ///< Uses that have a `right` sense.
  std::vector<TaggedWord> words;
  std::vector<SenseSummary> senses;  ///< Those with a use, by word and key.
};

}  // namespace sensedrift
