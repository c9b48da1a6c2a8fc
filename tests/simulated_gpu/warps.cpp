#include <array>

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>

#include "encoder/cuda/toolkit.cuh"

namespace {

using boost::context::fiber;

constexpr unsigned lanes = 32;

thread_local std::array<fiber, lanes> schedulers;

void run_warp(const std::function<void()>& kernel) {
  thread_local boost::context::pooled_fixedsize_stack stacks;  // NOLINT(misc-const-correctness)
  std::array<fiber, lanes> waiting;
  for (auto& lane : waiting) {
    lane = fiber{std::allocator_arg, stacks, [&](fiber&& scheduler) {
                   schedulers.at(threadIdx.x) = std::move(scheduler);
                   kernel();
                   return std::move(schedulers.at(threadIdx.x));
                 }};
  }
  while (waiting.front()) {
    for (threadIdx.x = 0; auto& lane : waiting) {
      lane = std::move(lane).resume();
      ++threadIdx.x;
    }
    const auto is_done = [](const fiber& lane) { return !lane; };
    if (std::ranges::count_if(waiting, is_done) % lanes != 0) {
      throw std::logic_error{"some lanes wait for others that have returned"};
    }
  }
}

/// Waits until all lanes have offered theirs. The first may be at its next offer while others still read this one.
template <class Offer>
const std::array<Offer, lanes>& exchange(Offer own) {
  thread_local std::array<std::array<Offer, lanes>, 2> rounds;
  thread_local std::array<unsigned, lanes> turns;
  auto& offers = rounds.at(++turns.at(threadIdx.x) % 2);
  offers.at(threadIdx.x) = own;
  auto& scheduler = schedulers.at(threadIdx.x);
  scheduler = std::move(scheduler).resume();
  return offers;
}

}  // namespace

float __shfl_xor_sync(unsigned /*lanes*/, float value, int distance) {
  return exchange(value).at(threadIdx.x ^ static_cast<unsigned>(distance));
}

void multiply_add(__half2 upper, __half2 lower, __half2 right, float (&sums)[4]) {  // NOLINT(modernize-avoid-c-arrays)
  const auto& offers = exchange(std::array<float, 6>{upper.x, upper.y, lower.x, lower.y, right.x, right.y});
  const std::size_t row = threadIdx.x / 4;
  const std::size_t pair = threadIdx.x % 4;
  for (std::size_t cell = 0; cell < 4; ++cell) {
    const auto column = 2 * pair + cell % 2;
    for (std::size_t step = 0; step < 8; ++step) {
      sums[cell] += offers[4 * row + step / 2][cell / 2 * 2 + step % 2] * offers[4 * column + step / 2][4 + step % 2];
    }
  }
}

void simulate(const cudaLaunchConfig_t& launch, const std::function<void()>& kernel) {
  if (launch.gridDim.x == 0 || launch.blockDim.x != lanes) throw std::logic_error{"CUDA would refuse this launch"};
  for (blockIdx.x = 0; blockIdx.x < launch.gridDim.x; ++blockIdx.x) {
    for (threadIdx.y = 0; threadIdx.y < launch.blockDim.y; ++threadIdx.y) run_warp(kernel);
  }
}
