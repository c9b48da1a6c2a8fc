#pragma once

#include <span>
#include <utility>
#include <vector>

namespace sensedrift::maths {

/// The first two principal components of `count` points, which lie one after the other in `values`. There are at
/// least two, of two dimensions or more.
std::vector<std::pair<float, float>> on_main_plane(std::span<const float> values, std::size_t count);

}  // namespace sensedrift::maths
