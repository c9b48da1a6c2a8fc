#pragma once

#include <span>
#include <string>
#include <string_view>

#include <Eigen/Core>

#include "sensedrift/base/strings.hpp"
#include "sensedrift/records/space.hpp"

namespace sensedrift::spaces {

using Eigen::Index;

/// A row for each word.
using Vectors = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using VectorsView = Eigen::Ref<const Vectors>;

inline Eigen::Map<const Vectors> rows_of(std::span<const float> values, Index width) {
  return {values.data(), width == 0 ? 0 : std::ssize(values) / width, width};
}
inline Eigen::Map<const Vectors> rows_of(const Space& space) { return rows_of(space.vectors, space.width); }

inline std::vector<float> values_of(const Vectors& vectors) {
  return {vectors.data(), vectors.data() + vectors.size()};
}

/// A row of zeros stays as it is.
inline Vectors unit(Vectors vectors) {
  for (auto row : vectors.rowwise()) row.normalize();
  return vectors;
}

/// One less the cosine of each row with the same row of the other.
inline Eigen::VectorXf distances(const VectorsView& first, const VectorsView& second) {
  Eigen::VectorXf all(first.rows());
  for (Index row = 0; row < all.size(); ++row) {
    const float lengths = first.row(row).norm() * second.row(row).norm();
    all[row] = lengths > 0 ? std::max(1 - first.row(row).dot(second.row(row)) / lengths, 0.F) : 1;
  }
  return all;
}

/// The words must outlive it.
using RowsByWord = boost::unordered_flat_map<std::string_view, Index, StringHash, std::equal_to<>>;

inline RowsByWord rows_by_word(std::span<const std::string> words) {
  RowsByWord rows;
  rows.reserve(words.size());
  for (Index row = 0; const auto& word : words) rows.emplace(word, row++);
  return rows;
}

}  // namespace sensedrift::spaces
