#pragma once

#include <memory>
#include <vector>

#include "sensedrift/config/settings.hpp"
#include "sensedrift/trends/distances.hpp"
#include "sensedrift/trends/frame.hpp"
#include "sensedrift/trends/tally.hpp"

namespace sensedrift::trends {

struct Candidates;

/// From counts to results, for the documents of one frame. Each word is fitted by itself; what is a finding is then
/// decided over the whole vocabulary.
class Findings {
 public:
  /// --reference or --focus outside the epochs is an InputError.
  Findings(Frame frame, const config::Settings& settings);
  Findings(Findings&& other) noexcept;
  ~Findings();

  void set_words(const Tags& tags);

  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const Results& results() const { return results_; }

  /// Once for each word. Several threads may add different words.
  void add(std::size_t word, Tally tally);
  /// The same in two steps, so that one rank can fit a word and another add it.
  [[nodiscard]] std::string fit_packed(std::size_t word, Tally tally) const;
  void add_packed(std::size_t word, std::string_view fitted);

  /// After all words: for each epoch, whether any word's scores need it.
  [[nodiscard]] std::vector<bool> scored_epochs() const;

  /// After all words: a sampled use, for the scores. Several threads may add, in any order.
  void add_vector(std::size_t word, std::uint32_t document, std::span<const std::int8_t> vector, double weight);

  Results conclude() &&;

 private:
  struct Word;

  [[nodiscard]] Candidates fit(std::size_t word, Tally tally) const;
  void add_fitted(std::size_t word, Candidates fitted);
  [[nodiscard]] bool is_other(std::size_t word, std::uint32_t sense) const;
  [[nodiscard]] WordSummary summarise(std::size_t word, const Candidates& found) const;

  Frame frame_;
  config::Method method_;
  bool scores_by_apd_;  ///< A word-in-context model was trained to make that the measure of change.
  std::optional<EpochRange> reference_, focus_;
  Results results_;
  std::vector<Word> words_;
};

}  // namespace sensedrift::trends
