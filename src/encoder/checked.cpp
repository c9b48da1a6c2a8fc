#include <algorithm>
#include <mutex>
#include <span>
#include <stdexcept>

#include <fmt/format.h>

#include "sensedrift/encoder/backends.hpp"
#include "sensedrift/maths/statistics.hpp"

namespace sensedrift::encoder {
namespace {

constexpr float least_cosine = 0.99F;

/// The first sentences, as many as fit, with their targets' numbers in the whole batch.
std::pair<Batch, std::vector<std::size_t>> start_of(const Batch& batch, std::size_t most_pieces) {
  Batch start;
  start.starts.assign(batch.starts.begin(), std::ranges::upper_bound(batch.starts, static_cast<int>(most_pieces)));
  start.pieces.assign(batch.pieces.begin(), batch.pieces.begin() + start.starts.back());
  std::vector<std::size_t> numbers;
  for (std::size_t target = 0; target < batch.targets.size(); ++target) {
    if (batch.targets[target].end > start.starts.back()) continue;
    start.targets.push_back(batch.targets[target]);
    numbers.push_back(target);
  }
  return {start, numbers};
}

class CheckedEncoder final : public Encoder {
 public:
  CheckedEncoder(std::unique_ptr<Encoder> encoder, std::unique_ptr<Encoder> reference)
      : encoder_{std::move(encoder)}, reference_{std::move(reference)} {}

  [[nodiscard]] std::vector<float> encode(const Batch& batch) const override {
    auto vectors = encoder_->encode(batch);
    const std::scoped_lock lock{mutex_};
    if (reference_) compare(batch, vectors);
    reference_.reset();
    return vectors;
  }

  [[nodiscard]] std::size_t batch_pieces() const override { return encoder_->batch_pieces(); }
  [[nodiscard]] std::string device() const override { return encoder_->device(); }

 private:
  void compare(const Batch& batch, std::vector<float> vectors) const {
    const auto [start, numbers] = start_of(batch, reference_->batch_pieces());
    auto expected = reference_->encode(start);
    const auto width = vectors.size() / batch.targets.size();
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      const auto ours = std::span{vectors}.subspan(numbers[index] * width, width);
      const auto theirs = std::span{expected}.subspan(index * width, width);
      maths::normalise(ours);
      maths::normalise(theirs);
      const float cosine = maths::dot(ours, theirs);
      if (cosine >= least_cosine) continue;  // a NaN fails
      throw std::runtime_error{
          fmt::format("{} and {} disagree (cosine {:.3f}). Please report it, and use --device cpu.", device(),
                      reference_->device(), cosine)};
    }
  }

  std::unique_ptr<Encoder> encoder_;
  mutable std::unique_ptr<Encoder> reference_;
  mutable std::mutex mutex_;
};

}  // namespace

std::unique_ptr<Encoder> checked_against(std::unique_ptr<Encoder> encoder, std::unique_ptr<Encoder> reference) {
  return std::make_unique<CheckedEncoder>(std::move(encoder), std::move(reference));
}

}  // namespace sensedrift::encoder
