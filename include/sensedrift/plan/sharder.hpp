#pragma once

#include <functional>
#include <map>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/records/catalog.hpp"
#include "sensedrift/records/shard.hpp"
#include "sensedrift/text/segmenter.hpp"

namespace sensedrift::plan {

constexpr std::size_t shard_words = 50'000;

/// Gathers sentences into shards. It holds one unfinished shard for each year.
class Sharder {
 public:
  explicit Sharder(std::function<void(const Shard&)> finished) : finished_{std::move(finished)} {}

  void add(const Document& document, const text::SentenceView& sentence);

  /// Hands over the unfinished shards.
  void finish();

 private:
  struct Open {
    Shard shard;
    StringMap<std::uint32_t> spellings;  ///< To `Shard::forms`: as written, so that each is folded once,
    StringMap<std::uint32_t> forms;      ///< and folded.
  };

  void close(Shard& shard);

  std::function<void(const Shard&)> finished_;
  std::map<std::int32_t, Open> open_;
};

}  // namespace sensedrift::plan
