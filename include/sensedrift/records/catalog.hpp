#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sensedrift {

struct Document {
  std::string name;  ///< Its path inside the corpus.
  std::int32_t year = 0;
  std::uint64_t words = 0;
};

struct ShardEntry {
  std::uint64_t id = 0;
  std::int32_t year = 0;
  std::uint32_t words = 0;
};

/// What `scan` found in the corpus, without its text.
struct Catalog {
  std::uint64_t made_from = 0;   ///< The settings that shape reading.
  std::uint64_t files_hash = 0;  ///< Names, sizes and times of the corpus's files.
  std::vector<Document> documents;
  std::vector<ShardEntry> shards;  ///< By year.
};

}  // namespace sensedrift
