#include <algorithm>
#include <cmath>
#include <mutex>
#include <span>
#include <stdexcept>

#include <fmt/format.h>

#include "sensedrift/encoder/backends.hpp"
#include "sensedrift/maths/statistics.hpp"

namespace sensedrift::encoder {
namespace {

// Every precision stays well above both, and a fault in a kernel falls far below.
constexpr float least_mean_cosine = 0.99F;
constexpr float least_cosine = 0.9F;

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
    check_vectors(batch);
    return encoder_->encode(batch);
  }

  [[nodiscard]] Measurer measurer(Gauge gauge) const override {
    return [this, gauge, own = encoder_->measurer(gauge)](const Batch& batch, const Questions& questions) {
      check_vectors(batch);
      auto measures = own(batch, questions);
      const std::scoped_lock lock{mutex_};
      if (!are_measures_checked_) compare(measures, measure(encoder_->encode(batch), questions, gauge));
      are_measures_checked_ = true;
      return measures;
    };
  }

  [[nodiscard]] bool is_on_host() const override { return encoder_->is_on_host(); }
  [[nodiscard]] std::size_t batch_pieces() const override { return encoder_->batch_pieces(); }
  [[nodiscard]] std::string device() const override { return encoder_->device(); }

 private:
  [[noreturn]] void disagree(std::string_view on_what) const {
    throw std::runtime_error{
        fmt::format("{} and the CPU disagree on {}. Please report it, and use --precision fp16 or --device cpu.",
                    device(), on_what)};
  }

  void check_vectors(const Batch& batch) const {
    const std::scoped_lock lock{mutex_};
    if (!reference_) return;
    auto vectors = encoder_->encode(batch);
    const auto [start, numbers] = start_of(batch, reference_->batch_pieces());
    auto expected = reference_->encode(start);
    const auto width = vectors.size() / batch.targets.size();
    float sum = 0;
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      const auto ours = std::span{vectors}.subspan(numbers[index] * width, width);
      const auto theirs = std::span{expected}.subspan(index * width, width);
      maths::normalise(ours);
      maths::normalise(theirs);
      const float cosine = maths::dot(ours, theirs);
      sum += cosine;
      if (std::isnan(cosine) || cosine < least_cosine) disagree(fmt::format("a vector (cosine {:.3f})", cosine));
    }
    constexpr float doubt = 10;  // a few vectors say little of the mean
    if (sum + doubt < least_mean_cosine * (static_cast<float>(numbers.size()) + doubt)) disagree("most vectors");
    reference_.reset();
  }

  void compare(const Measures& ours, const Measures& theirs) const {
    for (const auto part : {&Measures::lengths, &Measures::common, &Measures::own, &Measures::steps}) {
      const auto is_near = [](float one, float other) {
        return std::abs(one - other) <= 0.05F * (1 + std::abs(other));
      };
      if (!std::ranges::equal(ours.*part, theirs.*part, is_near)) disagree("a similarity");
    }
  }

  std::unique_ptr<Encoder> encoder_;
  mutable std::unique_ptr<Encoder> reference_;
  mutable bool are_measures_checked_ = false;
  mutable std::mutex mutex_;
};

}  // namespace

std::unique_ptr<Encoder> checked_against(std::unique_ptr<Encoder> encoder, std::unique_ptr<Encoder> reference) {
  return std::make_unique<CheckedEncoder>(std::move(encoder), std::move(reference));
}

}  // namespace sensedrift::encoder
