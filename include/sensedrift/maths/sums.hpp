#pragma once

#include <cstdint>
#include <span>

namespace sensedrift::maths {

/// Adds `factor` times each value to a sum of the same length.
void add_multiple(std::span<double> sum, std::span<const std::int8_t> values, double factor);

}  // namespace sensedrift::maths
