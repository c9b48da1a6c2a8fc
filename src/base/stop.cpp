#include "sensedrift/base/stop.hpp"

#include <atomic>
#include <csignal>

namespace sensedrift {
namespace {

std::atomic<int> received = 0;

void receive(int signal) {
  int none = 0;
  received.compare_exchange_strong(none, signal);
}

}  // namespace

Stopped::Stopped() : runtime_error{"stopped by a signal. What was finished is saved, and the same command goes on."} {}

void stop_on(int signal) {
  struct sigaction action{};
  action.sa_handler = receive;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

int stop_signal() { return received; }

void check_stop() {
  if (received != 0) throw Stopped{};
}

}  // namespace sensedrift
