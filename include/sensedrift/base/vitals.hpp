#pragma once

#include <cstdint>
#include <functional>
#include <string>

/// What this process is doing, for the thread that watches it. Any thread may read or change it.
namespace sensedrift {

struct Vitals {
  std::string device;        ///< Of its encoder, once it has one.
  std::uint64_t pieces = 0;  ///< That it has encoded.
  std::string step;          ///< These four are of the present `Progress`.
  std::uint64_t done = 0;
  std::uint64_t total = 0;
  double step_seconds = 0;
  bool waits = false;   ///< For other ranks, with no work of its own.
  double overhead = 0;  ///< Seconds of CPU time that were no work.
};

Vitals vitals();
void change_vitals(const std::function<void(Vitals&)>& change);

/// The CPU time of all threads, without the overhead. It stands still in a process that hangs.
double seconds_worked();

/// For a thread that polls or keeps watch.
class Overhead {
 public:
  Overhead();
  /// Counts the calling thread's CPU time since the last call.
  void tally();

 private:
  double counted_;
};

}  // namespace sensedrift
