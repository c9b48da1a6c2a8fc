#include "sensedrift/base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace sensedrift {

void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    try {
      for (auto index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t thread = 1; thread < std::min(count, static_cast<std::size_t>(threads)); ++thread) {
    helpers.push_back(std::async(std::launch::async, drain));
  }
  drain();
  for (auto& helper : helpers) helper.get();
}

}  // namespace sensedrift
