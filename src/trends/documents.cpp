#include "sensedrift/trends/documents.hpp"

#include <algorithm>

namespace sensedrift::trends {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::Index;

constexpr double nothing = 1e-9;

struct Document {
  std::span<const Count> counts;
  Index cell = 0;
  double per_use = 0;   ///< One over its uses,
  double per_seen = 0;  ///< and over those that were tagged.

  /// In independent uses, where two of its uses have this correlation.
  [[nodiscard]] double worth(double correlation) const {
    return 1 / (per_seen + correlation * std::max(1 - per_seen, 0.0));
  }
};

std::vector<Document> documents_in(std::span<const Count> counts, std::span<const Index> cell_of) {
  std::vector<Document> documents;
  documents.reserve(counts.size());
  for (std::size_t begin = 0, end = 0; begin < counts.size(); begin = end) {
    double uses = 0;
    double seen = 0;
    for (; end < counts.size() && counts[end].document == counts[begin].document; ++end) {
      uses += counts[end].uses;
      seen += counts[end].seen;
    }
    documents.push_back({counts.subspan(begin, end - begin), cell_of[begin], 1 / uses, 1 / seen});
  }
  return documents;
}

/// A sampled document weighs as many as it stands for.
void add_up(Cells& cells, std::span<const Document> documents, double correlation) {
  for (auto* sums : {&cells.weight, &cells.heaviest, &cells.variance}) sums->setZero();
  cells.shares.setZero();
  for (const auto& document : documents) {
    const double worth = document.worth(correlation);
    const double weight = worth * document.per_seen / document.per_use;
    cells.weight[document.cell] += weight;
    cells.heaviest[document.cell] = std::max(cells.heaviest[document.cell], weight);
    cells.variance[document.cell] += weight * weight / worth;
    for (const auto& count : document.counts) {
      cells.shares(count.sense, document.cell) += weight * count.uses * document.per_use;
    }
  }
  cells.shares.rowwise() /= cells.weight.max(nothing).transpose();
}

/// Of each cell's shares, if one use has a variance of 1.
ArrayXd mean_variance(const Cells& cells) { return cells.variance / cells.weight.square().max(nothing); }

/// Of one use, by sense and cell.
ArrayXXd use_variance(const Cells& cells) {
  return (cells.shares * (1 - cells.shares)).rowwise() / (1 - mean_variance(cells)).max(0.1).transpose();
}

/// One Newton step for the correlation at which documents lie as far from their cells' means as expected.
double better_correlation(const Cells& cells, std::span<const Document> documents, double correlation) {
  const ArrayXd of_mean = mean_variance(cells);
  const ArrayXd of_use = use_variance(cells).colwise().sum();
  const ArrayXd squares = cells.shares.square().colwise().sum();
  double excess = 0;
  double slope = 0;
  for (const auto& document : documents) {
    if (document.per_seen >= 1) continue;
    const auto cell = document.cell;
    double distance = squares[cell];
    for (const auto& count : document.counts) {
      const double share = count.uses * document.per_use;
      distance += share * (share - 2 * cells.shares(count.sense, cell));
    }
    const double worth = document.worth(correlation);
    const double expected = of_use[cell] * std::max(1 / worth - of_mean[cell], 0.0);
    const double say = (1 - document.per_seen) * worth * worth;
    excess += say * (distance - expected);
    slope += say * (1 - document.per_seen) * expected * worth;
  }
  return slope < 1e-6 ? 0 : std::clamp(correlation + excess / slope, 0.0, 1.0);
}

/// One correlation serves all senses, so that their shares sum to 1. This is what it misses of each.
void find_inflation(Cells& cells, std::span<const Document> documents, double correlation) {
  const ArrayXd of_mean = mean_variance(cells);
  ArrayXd found = ArrayXd::Zero(cells.shares.rows());
  ArrayXd having = found;
  ArrayXd squared_worth = ArrayXd::Zero(cells.shares.cols());
  ArrayXd expected = squared_worth;
  for (const auto& document : documents) {
    const double worth = document.worth(correlation);
    const double free = std::max(1 - worth * of_mean[document.cell], 0.0);
    squared_worth[document.cell] += worth * worth;
    expected[document.cell] += worth * free;
    for (const auto& count : document.counts) {
      const double share = count.uses * document.per_use;
      found[count.sense] += worth * worth * share * (share - 2 * cells.shares(count.sense, document.cell));
      having[count.sense] += free;
    }
  }
  found += (cells.shares.square().matrix() * squared_worth.matrix()).array();
  const ArrayXd by_weights = use_variance(cells).matrix() * expected.matrix();
  cells.inflation = (having > 1e-3 && by_weights > nothing).select(found / by_weights, 1).max(1);
  cells.freedom = having;
}

}  // namespace

Cells weigh_documents(std::span<const Count> counts, std::span<const Index> cell_of, Index senses, Index cells,
                      bool are_documents) {
  constexpr int steps = 4;
  const auto documents = documents_in(counts, cell_of);
  Cells sums{ArrayXXd{senses, cells},
             ArrayXd{cells},
             ArrayXd{cells},
             ArrayXd{cells},
             ArrayXd::Ones(senses),
             ArrayXd::Zero(senses),
             {}};
  double correlation = are_documents ? 0.1 : 0;
  for (int step = 0; step < steps && senses > 1 && are_documents; ++step) {
    add_up(sums, documents, correlation);
    correlation = better_correlation(sums, documents, correlation);
  }
  add_up(sums, documents, correlation);
  if (are_documents) find_inflation(sums, documents, correlation);
  sums.documents.reserve(documents.size());
  for (const auto& document : documents) {
    sums.documents.emplace_back(document.cell, document.worth(correlation) * document.per_seen);
  }
  return sums;
}

}  // namespace sensedrift::trends
