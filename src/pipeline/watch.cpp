#include "sensedrift/pipeline/watch.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <future>
#include <utility>

#include <fmt/format.h>

#include "sensedrift/base/machine.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/stop.hpp"
#include "sensedrift/base/vitals.hpp"

// Time is counted in naps, so that a job which was suspended as a whole does not take that for a hang.
namespace sensedrift::pipeline {
namespace {

/// False if the thread is to end.
bool nap(const std::stop_token& stop, double seconds) {
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any{}.wait_for(lock, stop, std::chrono::duration<double>{seconds}, [] { return false; });
  return !stop.stop_requested();
}

class Speedometer {
 public:
  void update(RankLog& log) {
    constexpr std::size_t most_readings = 12;
    const auto now = vitals();
    log.seconds = clock_.seconds();
    log.device = now.device;
    log.step = now.step;
    log.done = now.done;
    log.total = now.total;
    log.step_seconds = now.step_seconds;
    log.pieces = now.pieces;
    log.peak_memory = peak_memory();
    readings_.push_back({log.seconds, static_cast<double>(now.pieces), seconds_worked()});
    if (readings_.size() > most_readings) readings_.pop_front();
    const auto &first = readings_.front(), &last = readings_.back();
    if (last.seconds <= first.seconds) return;
    log.pieces_a_second = (last.pieces - first.pieces) / (last.seconds - first.seconds);
    log.busy_cores = std::max(last.worked - first.worked, 0.0) / (last.seconds - first.seconds);
  }

 private:
  struct Reading {
    double seconds, pieces, worked;
  };

  Stopwatch clock_;
  std::deque<Reading> readings_;
};

}  // namespace

Watch::Watch(store::JobLog log, RankLog own, int ranks, int patience_seconds, std::function<void()> cut_short)
    : log_{std::move(log)},
      own_{std::move(own)},
      ranks_{ranks},
      patience_{static_cast<double>(patience_seconds)},
      cut_short_{std::move(cut_short)},
      keeper_{[this](const std::stop_token& stop) { keep_log(stop); }},
      watcher_{[this](const std::stop_token& stop) { watch_work(stop); }} {}

Watch::~Watch() = default;

void Watch::keep_log(const std::stop_token& stop) {
  const double beat = std::min<double>(slowest_beat.count(), patience_ / 4);
  const int next = (own_.rank + 1) % ranks_;
  auto own = own_;
  Speedometer speedometer;
  Overhead overhead;
  RankLog heard;
  for (double silence = 0;; silence += beat) {
    const bool is_last = stop.stop_requested();
    speedometer.update(own);
    try {
      log_.write(own);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the work itself tells of a full disk
    }
    overhead.tally();
    if (is_last) return;
    if (!nap(stop, beat) || ranks_ == 1) continue;
    if (log_.cause_of_giving_up()) std::_Exit(1);
    if (auto latest = log_.rank(next); latest && latest->seconds != heard.seconds) {
      heard = std::move(*latest);
      silence = 0;
    }
    if (silence >= patience_) {
      give_up(
          fmt::format("rank {} on {} has given no sign of life for {}.", next, heard.host, format_duration(silence)));
    }
  }
}

void Watch::watch_work(const std::stop_token& stop) {
  constexpr double tick = 0.5;
  // Less than that is the idling of libraries' own threads.
  const double least_work = std::max(0.0005 * patience_, 0.005);
  // The first rank has the job to conclude, and a launcher ends it as soon as another is gone.
  const double time_to_stop = own_.rank == 0 ? 20 : 40;
  Overhead overhead;
  double worked = 0, idle = 0, stopping = 0;
  std::uint64_t done = 0;
  while (nap(stop, tick)) {
    overhead.tally();
    const auto now = vitals();
    idle += tick;
    if (now.waits || std::exchange(done, now.done) != now.done || seconds_worked() > worked + least_work) {
      worked = seconds_worked();
      idle = 0;
    }
    if (idle >= patience_) {
      give_up(fmt::format("rank {} on {} has done no work for {}{}.", own_.rank, own_.host, format_duration(idle),
                          now.step.empty() ? "" : " (" + now.step + ")"));
    }
    stopping += stop_signal() != 0 ? tick : 0;
    if (stopping < time_to_stop) continue;
    cut_short_();
    std::_Exit(1);
  }
}

void Watch::give_up(const std::string& cause) const {
  note(fmt::format(
      "error: {}\n       Its node, GPU or file system may hang. The same command goes on from what is saved;"
      " --hang-after waits longer.",
      cause));
  const auto noted = std::async(std::launch::async, [&] { log_.give_up(cause); });
  noted.wait_for(slowest_beat);
  std::_Exit(1);
}

}  // namespace sensedrift::pipeline
