#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/records/lexicon.hpp"
#include "sensedrift/records/plan.hpp"
#include "sensedrift/records/shard.hpp"
#include "sensedrift/senses/embedder.hpp"
#include "sensedrift/senses/phrases.hpp"

namespace sensedrift::senses {

/// The same however the sentence is punctuated, and however the corpus is packed or named.
std::uint64_t hash_of_words(const Shard& shard, const Sentence& sentence);

/// A form that may be a use of a target.
struct WantedForm {
  std::vector<Reading> readings;
  std::vector<std::uint32_t> targets;  ///< Those among them that are wanted.
  bool has_senses = false;
  std::size_t number = 0;  ///< In `Finder::forms`.
};

/// A word or an expression that may be a use of a target.
struct Find {
  const Sentence* sentence = nullptr;
  std::uint32_t word = 0;  ///< In `Shard::words`.
  std::uint8_t words = 1;
  std::string_view form;
  Pos pos = Pos::unknown;  ///< What the corpus says, or the kind of phrase that it stands in.
  const WantedForm* wanted = nullptr;
  /// From 0 to 1. It is tagged if this is below its target's rate. Its sentence draws it, so that rare words and
  /// common ones are sampled from the same few sentences.
  float tag_lot = 0;
  float sample_lot = 0;      ///< The same for keeping its vector.
  bool may_be_kept = false;  ///< That depends on which lemma it turns out to be.
};

struct Finds {
  std::size_t year = 0;  ///< In `Plan::years`.
  std::vector<Find> all;
  std::vector<Context> contexts;     ///< The sentences that have to be encoded,
  std::vector<std::size_t> encoded;  ///< and the find for each of their targets.
};

/// Looks for some of a plan's targets. `plan` and `language` must outlive it.
class Finder {
 public:
  static constexpr std::uint32_t not_wanted = 0xFFFF'FFFF;

  /// `targets` are numbers of the plan.
  Finder(const Plan& plan, std::span<const std::uint32_t> targets, const Language& language,
         const std::function<bool(std::string_view)>& has_senses);

  /// A word without senses needs the encoder only if its vector is kept.
  [[nodiscard]] Finds look_through(const Shard& shard) const;

  /// Its place among the wanted targets.
  [[nodiscard]] std::uint32_t number_of(std::string_view lemma) const;

  struct Rates {
    float tagged = 1;
    float kept = 1;
  };

  /// For a wanted target, in the year with this place in the plan.
  [[nodiscard]] Rates rates_of(std::uint32_t number, std::size_t year) const;
  [[nodiscard]] const std::vector<WantedForm>& forms() const { return forms_; }

 private:
  [[nodiscard]] const WantedForm* form_named(std::string_view key) const;

  /// Adds those of one sentence. `wanted` has a pointer for each form of the shard.
  void look_at(const Shard& shard, const Sentence& sentence, std::span<const WantedForm* const> wanted,
               std::span<const PhraseMatch> phrases, Finds& finds) const;

  const Plan& plan_;
  PhraseMatcher phrases_;
  std::vector<std::uint32_t> targets_;
  StringMap<std::uint32_t> numbers_;
  std::vector<WantedForm> forms_;
  StringMap<std::size_t> form_numbers_;
};

}  // namespace sensedrift::senses
