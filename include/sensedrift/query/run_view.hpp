#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sensedrift/records/results.hpp"
#include "sensedrift/records/shard.hpp"
#include "sensedrift/store/run_folder.hpp"

namespace sensedrift::query {

/// A use where it stands.
struct Citation {
  std::int32_t year = 0;
  std::string document;
  std::uint64_t offset = 0;
  std::uint32_t length = 0;
  std::string sentence;
  TextSpan word;

  /// With at most about `context` bytes on either side of the word, and dots where more are left out.
  [[nodiscard]] Citation cut_to(std::size_t context) const;
  /// The sentence of that, with the word in [[brackets]].
  [[nodiscard]] std::string marked(std::size_t context) const;
};

Citation cite(const Shard& shard, std::uint32_t first_word, std::uint32_t words);

/// A word as the run folder's language spells it.
std::string standard_spelling(const store::RunFolder& folder, const std::string& word);

/// The results of a finished run, and the way from them back to its sentences.
class RunView {
 public:
  explicit RunView(store::RunFolder folder);

  [[nodiscard]] const Results& results() const { return results_; }

  /// Its row, or that of its lemma.
  [[nodiscard]] std::optional<std::uint32_t> word_named(const std::string& word) const;

  /// The same, but a word that is no target is an InputError that names some that are spelled like it.
  [[nodiscard]] std::uint32_t find_word(const std::string& word) const;

  /// Those that count, by time.
  [[nodiscard]] std::vector<TaggedUse> uses_of(std::uint32_t word) const;

  /// Its row in the results; for one that is counted apart, nothing.
  [[nodiscard]] std::optional<std::uint32_t> sense_of(std::uint32_t word, const TaggedUse& use) const {
    return use.sense == no_sense ? std::nullopt : std::optional{results_.words[word].first_sense + use.sense};
  }

  /// False for results from counts, and for a run folder that was shared without its text.
  [[nodiscard]] bool has_text() const;

  /// Quickest for uses in order of time.
  Citation cite(const TaggedUse& use);

 private:
  store::RunFolder folder_;
  Results results_;
  Shard last_read_;
};

}  // namespace sensedrift::query
