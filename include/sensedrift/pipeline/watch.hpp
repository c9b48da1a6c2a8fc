#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <thread>

#include "sensedrift/store/logs.hpp"

namespace sensedrift::pipeline {

/// Keeps a rank's log, and ends the process if this rank or the next one hangs. A rank hangs if it neither works nor
/// waits for another, or no longer writes its log.
class Watch {
 public:
  static constexpr std::chrono::seconds slowest_beat{5};

  /// `cut_short` is called, and the process ends, if it has not stopped 20 s after a signal asked for that.
  Watch(store::JobLog log, RankLog own, int ranks, int patience_seconds, std::function<void()> cut_short);
  ~Watch();
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

 private:
  void keep_log(const std::stop_token& stop);
  void watch_work(const std::stop_token& stop);
  [[noreturn]] void give_up(const std::string& cause) const;

  store::JobLog log_;
  RankLog own_;
  int ranks_;
  double patience_;
  std::function<void()> cut_short_;
  std::jthread keeper_, watcher_;  ///< Two, since writing the log may hang too.
};

}  // namespace sensedrift::pipeline
