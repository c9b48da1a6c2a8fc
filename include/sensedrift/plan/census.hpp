#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/records/plan.hpp"
#include "sensedrift/records/shard.hpp"
#include "sensedrift/text/lemmatizer.hpp"

namespace sensedrift::plan {

/// How often each lemma occurs in each year. Before tagging that is an estimate: a form such as "saw" is divided
/// among its lemmas as the inventory's tagged text suggests.
class Census {
 public:
  /// `extra_lemmas` are counted although the inventory lacks them. `lemmatizer` must outlive it.
  Census(const text::Lemmatizer& lemmatizer, std::span<const ShardEntry> shards, std::vector<std::string> extra_lemmas);

  void add(std::int32_t year, std::span<const FormCount> forms);

  [[nodiscard]] const std::vector<std::int32_t>& years() const { return years_; }
  [[nodiscard]] const std::vector<double>& words_by_year() const { return words_; }
  [[nodiscard]] const std::map<std::string, std::vector<float>>& uses_by_year() const { return uses_; }

  /// Every reading of each form seen that may be one of the sorted `targets`, by form.
  [[nodiscard]] std::vector<FormReading> readings_around(const std::vector<std::string>& targets) const;

 private:
  struct Part {
    Reading reading;
    float share = 0;
    std::vector<float>* uses = nullptr;
  };

  [[nodiscard]] std::vector<Part> divide(const std::string& form);

  const text::Lemmatizer& lemmatizer_;
  std::vector<std::string> extra_lemmas_;
  std::vector<std::int32_t> years_;
  std::vector<double> words_;
  StringMap<std::vector<Part>> forms_;
  std::map<std::string, std::vector<float>> uses_;
};

}  // namespace sensedrift::plan
