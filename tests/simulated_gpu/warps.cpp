#include <vector>

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>

#include "encoder/cuda/toolkit.cuh"

namespace {

using boost::context::fiber;

constexpr unsigned lanes = 32;

thread_local std::array<fiber, lanes> schedulers;
thread_local std::array<float, lanes> offered;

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

}  // namespace

void __syncwarp() {
  auto& scheduler = schedulers.at(threadIdx.x);
  scheduler = std::move(scheduler).resume();
}

float __shfl_xor_sync(unsigned /*lanes*/, float value, int distance) {
  offered.at(threadIdx.x) = value;
  __syncwarp();
  value = offered.at(threadIdx.x ^ static_cast<unsigned>(distance));
  __syncwarp();
  return value;
}

void simulate(const cudaLaunchConfig_t& launch, const std::function<void()>& kernel) {
  if (launch.gridDim.x == 0 || launch.blockDim.x != lanes) throw std::logic_error{"CUDA would refuse this launch"};
  for (blockIdx.x = 0; blockIdx.x < launch.gridDim.x; ++blockIdx.x) {
    for (threadIdx.y = 0; threadIdx.y < launch.blockDim.y; ++threadIdx.y) run_warp(kernel);
  }
}
