#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sensedrift::ranks {

/// All that the program asks of MPI. Only the main thread calls it. A waiting rank sleeps; it does not spin.
class Transport {
 public:
  struct Message {
    int sender = 0;
    std::int64_t value = 0;
  };

  Transport() = default;
  virtual ~Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// Every rank calls it, and gets what each one gave.
  virtual std::vector<std::string> exchange(const std::string& own) = 0;

  virtual void send(int receiver, std::int64_t value) = 0;

  /// The next message, or nothing after a millisecond without one.
  virtual std::optional<Message> poll() = 0;
};

}  // namespace sensedrift::ranks
