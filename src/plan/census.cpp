#include "sensedrift/plan/census.hpp"

#include <algorithm>

#include "sensedrift/base/hash.hpp"

namespace sensedrift::plan {

std::vector<FormCount> merged(std::vector<FormCount> forms) {
  std::vector<std::pair<std::uint64_t, FormCount*>> order;
  order.reserve(forms.size());
  for (auto& form : forms) order.emplace_back(hash_of(form.form, form.lemma, form.pos), &form);
  std::ranges::sort(order);
  std::vector<FormCount> all;
  for (std::size_t index = 0; index < order.size(); ++index) {
    if (index > 0 && order[index].first == order[index - 1].first) {
      all.back().count += order[index].second->count;
    } else {
      all.push_back(std::move(*order[index].second));
    }
  }
  return all;
}

Census::Census(const text::Lemmatizer& lemmatizer, const pieces::Tokenizer& tokenizer, std::vector<std::string> listed,
               bool counts_all)
    : lemmatizer_{lemmatizer}, tokenizer_{tokenizer}, listed_{std::move(listed)}, counts_all_{counts_all} {
  std::ranges::sort(listed_);
}

Census::Form Census::divide(const FormCount& form) {
  auto readings = lemmatizer_.readings(form);
  if (readings.empty()) {
    auto lemma = lemmatizer_.lemma_without_senses(form);
    // A word that the user lists is wanted as it is spelled, unless its lemma is listed too.
    const auto is_listed = [&](const std::string& word) { return std::ranges::binary_search(listed_, word); };
    if (!is_listed(lemma) && is_listed(form.form)) lemma = form.form;
    if (counts_all_ || is_listed(lemma)) readings.push_back({std::move(lemma)});
  }
  Form divided;
  float total = 0;
  for (const auto& reading : readings) total += static_cast<float>(reading.frequency) + 1;

  for (auto& reading : readings) {
    auto& uses = uses_[reading.lemma];
    const float share = is_apart(form.pos) ? 0 : (static_cast<float>(reading.frequency) + 1) / total;
    divided.parts.push_back({std::move(reading), share, &uses});
  }
  for (const auto& piece : tokenizer_.tokenize(" " + form.form)) {
    ++divided.pieces;
    if (!piece.is_known) ++divided.unknown_pieces;
  }
  return divided;
}

void Census::add(std::int32_t year, std::span<const FormCount> forms) {
  const auto column = static_cast<std::uint32_t>(years_.size());
  auto& summary = years_.emplace_back(year);
  for (const auto& form : forms) {
    const auto key = form.key();
    auto known = forms_.find(key);
    if (known == forms_.end()) known = forms_.emplace(key, divide(form)).first;
    summary.words += form.count;
    summary.pieces += std::uint64_t{form.count} * known->second.pieces;
    summary.unknown_pieces += std::uint64_t{form.count} * known->second.unknown_pieces;
    for (const auto& part : known->second.parts) {
      if (part.uses->empty() || part.uses->back().year != column) part.uses->push_back({column});
      part.uses->back().count += part.share * static_cast<float>(form.count);
    }
  }
}

std::vector<std::string> Census::lemmas() const {
  std::vector<std::string> all;
  all.reserve(uses_.size());
  for (const auto& entry : uses_) all.push_back(entry.first);
  return all;
}

std::set<std::string, std::less<>> Census::forms() const {
  std::set<std::string, std::less<>> all;
  for (const auto& entry : forms_) all.insert(FormCount::form_in(entry.first));
  return all;
}

std::vector<float> Census::uses_of(const std::string& lemma) const {
  std::vector<float> by_year(years_.size());
  if (const auto found = uses_.find(lemma); found != uses_.end()) {
    for (const auto [year, count] : found->second) by_year[year] = count;
  }
  return by_year;
}

std::vector<FormReading> Census::readings_around(const std::vector<std::string>& targets) const {
  std::vector<FormReading> readings;
  for (const auto& [key, form] : forms_) {
    const auto is_target = [&](const Part& part) { return std::ranges::binary_search(targets, part.reading.lemma); };
    if (std::ranges::none_of(form.parts, is_target)) continue;
    for (const auto& part : form.parts) {
      readings.push_back({key, part.reading.lemma, part.reading.pos, part.reading.frequency});
    }
  }
  std::ranges::stable_sort(readings, {}, &FormReading::form);
  return readings;
}

}  // namespace sensedrift::plan
