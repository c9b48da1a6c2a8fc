#pragma once

#include <cstddef>
#include <functional>

namespace sensedrift {

/// Calls `work` for each index below `count`, starting them in order. The caller is one of the threads.
/// After an exception no further index starts, and it is rethrown here.
void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& work);

}  // namespace sensedrift
