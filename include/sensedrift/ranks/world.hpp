#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sensedrift/ranks/placement.hpp"
#include "sensedrift/ranks/transport.hpp"

namespace sensedrift::ranks {

/// The ranks of one job, or a process alone. All ranks make the same calls in the same order.
/// If the work of any rank throws, the call throws the same error on all, so none is left waiting. Calls may be
/// nested in `on_each`: the others then get the error in whichever call they have reached.
class World {
 public:
  /// Starts MPI if a launcher started this process, and pins the rank to its cores.
  World();

  [[nodiscard]] int rank() const { return transport_ ? transport_->rank() : 0; }
  [[nodiscard]] int size() const { return transport_ ? transport_->size() : 1; }
  [[nodiscard]] bool is_first() const { return rank() == 0; }
  [[nodiscard]] const Placement& placement() const { return placement_; }

  void on_each(const std::function<void()>& work);

  /// The others wait for it.
  void on_first(const std::function<void()>& work);

  /// What each rank gave, by rank.
  std::vector<std::string> exchange(const std::string& own);

  /// Gives each index below `count` to the `work` of one rank, in order, as ranks become free.
  /// `finished` is called on the first rank, from any thread, for each index that is done.
  /// After a failure no further index starts.
  void share_out(std::size_t count, const std::function<void(std::size_t)>& work,
                 const std::function<void(std::size_t)>& finished);

 private:
  /// Each message starts with a letter: for data, or for the kind of its error.
  std::vector<std::string> meet(const std::string& message);

  std::unique_ptr<Transport> transport_;
  Placement placement_;
};

}  // namespace sensedrift::ranks
