#include "sensedrift/ranks/transport.hpp"

#include <chrono>
#include <numeric>
#include <thread>

#include <mpi.h>

namespace sensedrift::ranks {
namespace {

constexpr std::chrono::milliseconds nap{1};

/// MPI's own errors end the job, which is its default.
class MpiTransport final : public Transport {
 public:
  MpiTransport() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  ~MpiTransport() override { MPI_Finalize(); }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  std::vector<std::string> exchange(const std::string& own) override {
    const auto own_size = static_cast<int>(own.size());
    std::vector<int> sizes(static_cast<std::size_t>(size_));
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallgather(&own_size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;) std::this_thread::sleep_for(nap);

    std::vector<int> starts(sizes.size());
    std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
    std::string joined(static_cast<std::size_t>(starts.back()) + static_cast<std::size_t>(sizes.back()), '\0');
    MPI_Allgatherv(own.data(), own_size, MPI_CHAR, joined.data(), sizes.data(), starts.data(), MPI_CHAR,
                   MPI_COMM_WORLD);
    std::vector<std::string> all;
    all.reserve(sizes.size());
    for (std::size_t rank = 0; rank < sizes.size(); ++rank) {
      all.push_back(joined.substr(static_cast<std::size_t>(starts[rank]), static_cast<std::size_t>(sizes[rank])));
    }
    return all;
  }

  void send(int receiver, std::int64_t value) override {
    MPI_Send(&value, 1, MPI_INT64_T, receiver, 0, MPI_COMM_WORLD);
  }

  std::optional<Message> poll() override {
    int arrived = 0;
    MPI_Status status{};
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, &status);
    if (arrived == 0) {
      std::this_thread::sleep_for(nap);
      return std::nullopt;
    }
    Message message{.sender = status.MPI_SOURCE};
    MPI_Recv(&message.value, 1, MPI_INT64_T, message.sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
  }

 private:
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace
}  // namespace sensedrift::ranks

/// Starts MPI. The caller owns the result.
extern "C" sensedrift::ranks::Transport* sensedrift_mpi() { return new sensedrift::ranks::MpiTransport; }
