#include "sensedrift/maths/plane.hpp"

#include <Eigen/Eigenvalues>

namespace sensedrift::maths {

std::vector<std::pair<float, float>> on_main_plane(std::span<const float> values, std::size_t count) {
  using Eigen::MatrixXf;
  const auto columns = static_cast<Eigen::Index>(count);
  MatrixXf points = MatrixXf::Map(values.data(), std::ssize(values) / columns, columns);
  points.colwise() -= Eigen::VectorXf{points.rowwise().mean()};
  // Either product has the same components, and the smaller one is quicker.
  const bool by_points = points.cols() < points.rows();
  if (by_points) points.transposeInPlace();
  const Eigen::SelfAdjointEigenSolver<MatrixXf> solver{MatrixXf{points * points.transpose()}};
  MatrixXf places = solver.eigenvectors().rightCols(2);
  if (by_points) {
    places *= solver.eigenvalues().tail(2).cwiseMax(0).cwiseSqrt().asDiagonal();
  } else {
    places = points.transpose() * places;
  }
  std::vector<std::pair<float, float>> all;
  all.reserve(count);
  for (const auto& place : places.rowwise()) all.emplace_back(place[1], place[0]);
  return all;
}

}  // namespace sensedrift::maths
