#include "sensedrift/maths/nearest.hpp"

#include <algorithm>
#include <bit>
#include <limits>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "maths/nearest.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensedrift::maths::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<std::int32_t, 16> d;
constexpr hn::Repartition<std::int16_t, decltype(d)> d_halves;
constexpr std::size_t lanes = hn::MaxLanes(d);
constexpr std::size_t points = Nearest::most_points;
constexpr std::size_t columns = Nearest::most_found;
constexpr std::int32_t last_point = points - 1;
constexpr std::int32_t lowest = std::numeric_limits<std::int32_t>::min();

/// `keys` is filled up to whole vectors.
HWY_INLINE std::size_t count_above(std::int32_t key, const std::int32_t* keys, std::size_t count) {
  std::size_t above = 0;
  for (std::size_t at = 0; at < count; at += lanes) {
    above += hn::CountTrue(d, hn::Gt(hn::LoadU(d, keys + at), hn::Set(d, key)));
  }
  return above;
}

}  // namespace

/// A key is a product with the point's number in its lowest bits, so no two are equal and nothing needs sorting.
void find(const std::int16_t* pairs, std::size_t count, const std::int32_t* query, std::uint16_t* found,
          std::size_t wanted) {
  std::array<std::int32_t, points + lanes> keys;
  std::array<std::int32_t, columns> highest;
  highest.fill(lowest);
  for (std::size_t first = 0; first < count; first += lanes) {
    auto sum = hn::Zero(d);
#pragma GCC unroll 16
    for (std::size_t pair = 0; pair < Nearest::width / 2; ++pair) {
      sum = hn::Add(sum, hn::WidenMulPairwiseAdd(d, hn::LoadU(d_halves, pairs + 2 * (pair * points + first)),
                                                 hn::BitCast(d_halves, hn::Set(d, query[pair]))));
    }
    const auto numbered = hn::Xor(hn::Or(sum, hn::Set(d, last_point)), hn::Iota(d, first));
    const auto some = hn::IfThenElse(hn::FirstN(d, count - first), numbered, hn::Set(d, lowest));
    hn::StoreU(some, d, &keys[first]);
    hn::StoreU(hn::Max(some, hn::LoadU(d, &highest[first % columns])), d, &highest[first % columns]);
  }
  // The wanted keys are no lower than the lowest of as many columns' highest.
  std::int32_t bound = std::numeric_limits<std::int32_t>::max();
  for (const auto key : highest) {
    bound = count_above(key, highest.data(), columns) < wanted ? std::min(bound, key) : bound;
  }
  std::size_t kept = 0;
  for (std::size_t first = 0; first < count; first += lanes) {
    const auto some = hn::LoadU(d, &keys[first]);
    kept += hn::CompressStore(some, hn::Ge(some, hn::Set(d, bound)), d, &keys[kept]);
  }
  hn::StoreU(hn::Set(d, lowest), d, &keys[kept]);
  for (std::size_t at = 0; at < kept; ++at) {
    const auto rank = count_above(keys[at], keys.data(), kept);
    if (rank < wanted) found[rank] = static_cast<std::uint16_t>(~keys[at] & last_point);
  }
}

}  // namespace sensedrift::maths::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensedrift::maths {
namespace {

std::array<std::int16_t, Nearest::width> in_integers(Nearest::Point point) {
  std::array<std::int16_t, Nearest::width> numbers{};
  std::ranges::transform(point, numbers.begin(), [](float value) { return static_cast<std::int16_t>(value * 32000); });
  return numbers;
}

}  // namespace

HWY_EXPORT(find);

void Nearest::add(Point point) {
  const auto numbers = in_integers(point);
  for (std::size_t at = 0; at < width; ++at) pairs_.at(2 * (at / 2 * most_points + count_) + at % 2) = numbers.at(at);
  ++count_;
}

void Nearest::find(Point query, std::span<std::uint16_t> found) const {
  const auto pairs = std::bit_cast<std::array<std::int32_t, width / 2>>(in_integers(query));
  HWY_DYNAMIC_DISPATCH(find)(pairs_.data(), count_, pairs.data(), found.data(), found.size());
}

}  // namespace sensedrift::maths
#endif
