#include "sensedrift/base/vitals.hpp"

#include <ctime>
#include <mutex>
#include <utility>

namespace sensedrift {
namespace {

std::mutex mutex;
Vitals current;

double seconds_of(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace

Vitals vitals() {
  const std::scoped_lock lock{mutex};
  return current;
}

void change_vitals(const std::function<void(Vitals&)>& change) {
  const std::scoped_lock lock{mutex};
  change(current);
}

double seconds_worked() { return seconds_of(CLOCK_PROCESS_CPUTIME_ID) - vitals().overhead; }

Overhead::Overhead() : counted_{seconds_of(CLOCK_THREAD_CPUTIME_ID)} {}

void Overhead::tally() {
  const double before = std::exchange(counted_, seconds_of(CLOCK_THREAD_CPUTIME_ID));
  change_vitals([&](Vitals& own) { own.overhead += counted_ - before; });
}

}  // namespace sensedrift
