#pragma once

#include <stdexcept>

/// Stopping in good order when a signal asks for it.
namespace sensedrift {

/// Thrown where work can be left off without harm.
class Stopped : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
  Stopped();
};

/// From now on this signal no longer ends the process, and makes `check_stop` throw.
void stop_on(int signal);

/// The first that came, or 0.
int stop_signal();

void check_stop();

}  // namespace sensedrift
