#include "sensedrift/plan/census.hpp"

#include <algorithm>

namespace sensedrift::plan {

Census::Census(const text::Lemmatizer& lemmatizer, std::span<const ShardEntry> shards,
               std::vector<std::string> extra_lemmas)
    : lemmatizer_{lemmatizer}, extra_lemmas_{std::move(extra_lemmas)} {
  std::ranges::sort(extra_lemmas_);
  for (const auto& shard : shards) {
    if (years_.empty() || years_.back() != shard.year) years_.push_back(shard.year);
    words_.resize(years_.size());
    words_.back() += shard.words;
  }
}

std::vector<Census::Part> Census::divide(const std::string& form) {
  auto readings = lemmatizer_.readings(form);
  if (readings.empty() && std::ranges::binary_search(extra_lemmas_, form)) readings.push_back({form});
  float total = 0;
  for (const auto& reading : readings) total += static_cast<float>(reading.frequency) + 1;
  std::vector<Part> parts;
  for (auto& reading : readings) {
    auto& uses = uses_.try_emplace(reading.lemma, years_.size()).first->second;
    const float share = (static_cast<float>(reading.frequency) + 1) / total;
    parts.push_back({std::move(reading), share, &uses});
  }
  return parts;
}

void Census::add(std::int32_t year, std::span<const FormCount> forms) {
  const auto column = static_cast<std::size_t>(std::ranges::lower_bound(years_, year) - years_.begin());
  for (const auto& [form, count] : forms) {
    auto known = forms_.find(form);
    if (known == forms_.end()) known = forms_.emplace(form, divide(form)).first;
    for (const auto& part : known->second) (*part.uses)[column] += part.share * static_cast<float>(count);
  }
}

std::vector<FormReading> Census::readings_around(const std::vector<std::string>& targets) const {
  std::vector<FormReading> readings;
  for (const auto& [form, parts] : forms_) {
    const auto is_target = [&](const Part& part) { return std::ranges::binary_search(targets, part.reading.lemma); };
    if (std::ranges::none_of(parts, is_target)) continue;
    for (const auto& part : parts) {
      readings.push_back({form, part.reading.lemma, part.reading.pos, part.reading.frequency});
    }
  }
  std::ranges::stable_sort(readings, {}, &FormReading::form);
  return readings;
}

}  // namespace sensedrift::plan
