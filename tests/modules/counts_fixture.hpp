#pragma once

#include <fmt/format.h>

#include "sensedrift/trends/findings.hpp"
#include "support/support.hpp"

namespace sensedrift::testing {

/// Words with counts in documents, over decades from 1900. Senses are named by their numbers.
class Counted {
 public:
  explicit Counted(const Options& options = {}) : settings_{settings_with(options)} {
    catalog_.metadata.push_back({"genre", {"", "fiction", "news"}});
  }

  /// `genre` is 1 or 2, or 0 for none.
  std::uint32_t add_document(int decade, std::uint32_t genre = 0) {
    catalog_.documents.push_back({has_documents ? "a" : "", day_of(1900 + 10 * decade), day_of(1900 + 10 * decade), 1});
    catalog_.metadata[0].rows.push_back(genre);
    return static_cast<std::uint32_t>(catalog_.documents.size() - 1);
  }

  /// A count for each sense.
  void add(std::size_t word, std::uint32_t document, const std::vector<double>& counts, double seen = 1) {
    tallies.resize(std::max(tallies.size(), word + 1));
    for (std::uint32_t sense = 0; sense < counts.size(); ++sense) {
      tallies[word].counts.push_back({document, sense, counts[sense], seen * counts[sense]});
    }
  }

  /// A row of counts for each sense, with a decade in each column, as a table without documents gives them.
  void add_word(const std::vector<std::vector<double>>& senses) {
    has_documents = false;
    while (catalog_.documents.size() < senses.front().size()) add_document(static_cast<int>(catalog_.documents.size()));
    const auto word = tallies.size();
    for (std::uint32_t decade = 0; decade < senses.front().size(); ++decade) {
      std::vector<double> counts(senses.size());
      std::ranges::transform(senses, counts.begin(), [&](const auto& sense) { return sense[decade]; });
      add(word, decade, counts);
    }
  }

  [[nodiscard]] Results results() const {
    constexpr std::uint32_t senses = 5;
    Tags tags;
    for (std::uint32_t word = 0; word < tallies.size(); ++word) {
      tags.words.push_back({fmt::format("w{}", word), 1, word * senses, senses});
      for (std::uint32_t sense = 0; sense < senses; ++sense) {
        tags.senses.push_back({word, std::to_string(sense), sense == 4 ? "verb" : "noun"});
      }
    }
    trends::Findings findings{frames_of(catalog_, trends::timeline_of(catalog_, settings_), settings_).front(),
                              settings_};
    findings.set_words(tags);
    for (std::size_t word = 0; word < tallies.size(); ++word) findings.add(word, tallies[word]);
    return std::move(findings).conclude();
  }

  bool has_documents = true;
  std::vector<trends::Tally> tallies;

 private:
  config::Settings settings_;
  Catalog catalog_;
};

inline Results results_of(const std::vector<std::vector<double>>& senses, const Options& options = {}) {
  Counted counted{options};
  counted.add_word(senses);
  return counted.results();
}

}  // namespace sensedrift::testing
