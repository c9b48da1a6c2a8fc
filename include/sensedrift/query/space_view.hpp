#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sensedrift/spaces/maps.hpp"
#include "sensedrift/store/run_folder.hpp"

namespace sensedrift::query {

struct Neighbour {
  std::string word;
  float similarity = 0;
};

/// A word in one epoch.
struct Placed {
  std::uint64_t uses = 0;  ///< 0 if that is not known.
  Eigen::RowVectorXf own;  ///< Both have length 1.
  Eigen::RowVectorXf in_frame;
};

/// What to look for in an epoch. Any may be empty.
struct Probes {
  Eigen::RowVectorXf own;       ///< A place in its own space,
  Eigen::RowVectorXf in_frame;  ///< and one in the frame.
  Eigen::RowVectorXf axis;      ///< A direction in the frame.
};

struct Found {
  std::vector<Neighbour> near_own;  ///< The nearest first.
  std::vector<Neighbour> near_in_frame;
  float axis_mean = 0;  ///< Of the cosines of the epoch's words with the axis.
  float axis_spread = 1;
};

/// Some words of an epoch: first its `frequent` ones, and then any others that were asked for.
struct InFrame {
  std::vector<std::string> words;
  spaces::Vectors units;
  Eigen::Index frequent = 0;
  std::vector<Eigen::Index> rows;  ///< Of each word that was asked for; -1 if the epoch lacks it.
};

/// The aligned spaces of a run.
class SpaceView {
 public:
  SpaceView(store::RunFolder folder, int threads);

  [[nodiscard]] const Alignment& alignment() const { return alignment_; }

  /// As the spaces spell it. One that none has is an InputError that names some that are spelled like it.
  [[nodiscard]] std::string find_word(const std::string& word) const;

  [[nodiscard]] std::optional<Placed> place(std::size_t epoch, const std::string& word) const;

  [[nodiscard]] InFrame in_frame(std::size_t epoch, std::span<const std::string> wanted) const;

  /// Among the first `among` words of the epoch, or all that are used often enough.
  [[nodiscard]] Found search(std::size_t epoch, const Probes& probes, std::size_t most,
                             std::optional<std::size_t> among) const;

 private:
  struct Vocabulary {
    std::string words;  ///< As `store::AlignedReader` gives them.
    std::vector<std::uint64_t> counts;
    spaces::Map map;
  };

  store::RunFolder folder_;
  Alignment alignment_;
  std::vector<Vocabulary> vocabularies_;
};

/// An InputError if there is none.
Alignment read_alignment(const store::RunFolder& folder);

}  // namespace sensedrift::query
