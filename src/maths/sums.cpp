#include "sensedrift/maths/sums.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "maths/sums.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensedrift::maths::HWY_NAMESPACE {

void add_multiple(double* HWY_RESTRICT sum, const std::int8_t* HWY_RESTRICT values, std::size_t size, double factor) {
  for (std::size_t at = 0; at < size; ++at) sum[at] += factor * values[at];
}

}  // namespace sensedrift::maths::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensedrift::maths {

HWY_EXPORT(add_multiple);

void add_multiple(std::span<double> sum, std::span<const std::int8_t> values, double factor) {
  HWY_DYNAMIC_DISPATCH(add_multiple)(sum.data(), values.data(), sum.size(), factor);
}

}  // namespace sensedrift::maths
#endif
