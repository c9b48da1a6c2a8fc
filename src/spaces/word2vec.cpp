#include "sensedrift/spaces/word2vec.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <stdexcept>
#include <thread>

#include <hwy/cache_control.h>

#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/parallel.hpp"
#include "spaces/steps.hpp"

namespace sensedrift::spaces {
namespace {

constexpr double first_rate = 0.03;  // word2vec has 0.025, with which shared negatives learn a little less
constexpr double last_rate = 0.0001;

std::size_t lines_of(std::size_t floats) { return (floats + line - 1) / line; }

/// Threads meet here every few microseconds, which is less than std::barrier takes to wake one.
class Meeting {
 public:
  explicit Meeting(std::size_t threads) : threads_{threads} {}

  /// `number` counts this thread's meetings from 1. False if one has given up.
  bool attend(std::uint64_t number) {
    constexpr int patience = 200;  // after that, the other may be waiting for this core
    ++arrivals_;
    for (int tries = 0; arrivals_ < number * threads_ && !is_off_; tries = std::min(tries + 1, patience)) {
      tries < patience ? hwy::Pause() : std::this_thread::yield();
    }
    return !is_off_;
  }

  void give_up() { is_off_ = true; }

 private:
  alignas(2 * line * sizeof(float)) std::atomic<std::uint64_t> arrivals_ = 0;
  std::atomic<bool> is_off_ = false;
  std::size_t threads_;
};

class Trainer {
 public:
  Trainer(Weights& weights, const EpochText& text, const Training& training, int threads)
      : weights_{weights},
        text_{text},
        training_{training},
        chances_{text.counts, training.subsample},
        slices_{static_cast<std::size_t>(most_threads(weights.words.cols()))},
        threads_{std::min(std::bit_floor(static_cast<std::size_t>(threads)), slices_)},
        stride_{line * lines_of(tile_words * new_batcher().most_columns())},
        parts_(2 * slices_ * stride_),
        meeting_{threads_} {}

  void run(std::span<const Passage> passages, const std::function<void(std::uint64_t)>& advance) {
    parallel_for(threads_, static_cast<int>(threads_), [&](std::size_t thread) {
      try {
        run_thread(thread, passages, thread == 0 ? advance : nullptr);
      } catch (...) {
        meeting_.give_up();
        throw;
      }
    });
  }

 private:
  [[nodiscard]] Batcher new_batcher() const { return {chances_, training_}; }
  [[nodiscard]] std::size_t first_slice(std::size_t thread) const { return slices_ * thread / threads_; }
  [[nodiscard]] std::size_t start_of(std::size_t slice) const {
    return line * (lines_of(static_cast<std::size_t>(weights_.words.cols())) * slice / slices_);
  }

  /// Calls `copy` with each matrix's dimensions that the thread owns, and with their place in its stripe.
  void exchange(std::size_t thread, Stripe& stripe, const auto& copy) {
    const auto first = static_cast<Index>(start_of(first_slice(thread)));
    const auto width = static_cast<Index>(stripe.width);
    const auto used = std::min(width, weights_.words.cols() - first);
    for (auto [all, own] : {std::pair{&weights_.words, &stripe.words}, {&weights_.contexts, &stripe.contexts}}) {
      own->resize(text_.words.size() * stripe.width);
      copy(all->middleCols(first, used), Eigen::Map<Vectors>{own->data(), all->rows(), width}.leftCols(used));
    }
  }

  Stripe take_stripe(std::size_t thread) {
    Stripe stripe;
    for (auto slice = first_slice(thread); slice < first_slice(thread + 1); ++slice) {
      stripe.slice_ends.push_back(start_of(slice + 1) - start_of(first_slice(thread)));
    }
    stripe.width = stripe.slice_ends.back();
    if (training_.is_cbow) stripe.means.resize(2 * Batch::most_tiles * tile_words * stripe.width);
    exchange(thread, stripe, [](const auto& all, auto&& own) { own = all; });
    return stripe;
  }

  /// Every thread reads the text and draws the same examples for itself, which costs less than handing them round.
  void run_thread(std::size_t thread, std::span<const Passage> passages,
                  const std::function<void(std::uint64_t)>& advance) {
    auto stripe = take_stripe(thread);
    auto batcher = new_batcher();
    PassageReader reader{text_};
    Batch batch, coming;
    Floats pulls(stride_);
    std::uint64_t steps = 0;
    const auto step = [&] {
      float* parts = &parts_[++steps % 2 * slices_ * stride_];  // a slower thread may still read the last ones
      take_products(stripe, batch, parts + first_slice(thread) * stride_, stride_);
      if (!meeting_.attend(steps)) return false;
      find_pulls(batch, parts, stride_, slices_, pulls.data());
      pull(stripe, batch, pulls.data(), coming);
      std::swap(batch, coming);
      return true;
    };
    const double total = static_cast<double>(words_in(passages)) * training_.passes;
    double done = 0;
    for (int pass = 0; pass < training_.passes; ++pass) {
      const auto lot = [&](std::size_t index) { return hash_of(training_.seed, pass, passages[index].hash); };
      for (const auto index : order_by_hash(passages.size(), lot)) {
        batcher.start(reader.read(passages[index]), static_cast<float>(std::lerp(first_rate, last_rate, done / total)));
        while (batcher.next(coming)) {
          if (!step()) return;
        }
        done += passages[index].words;
        if (advance) advance(passages[index].words);
      }
    }
    if (step()) exchange(thread, stripe, [](auto&& all, const auto& own) { all = own; });
  }

  Weights& weights_;
  const EpochText& text_;
  Training training_;
  Chances chances_;
  std::size_t slices_;
  std::size_t threads_;
  std::size_t stride_;
  Floats parts_;
  Meeting meeting_;
};

}  // namespace

Weights starting_weights(const EpochText& text, Index width, std::uint64_t seed, const Space* previous) {
  Weights weights{Vectors{std::ssize(text.words), width}, Vectors::Zero(std::ssize(text.words), width)};
  std::mt19937 random{static_cast<std::uint32_t>(hash_of(seed))};
  const float step = std::ldexp(1.F, -31) / static_cast<float>(width);
  for (auto& value : weights.words.reshaped<Eigen::RowMajor>()) {
    value = static_cast<float>(static_cast<std::int32_t>(random())) * step;
  }
  if (previous == nullptr) return weights;
  const auto rows = rows_by_word(previous->words);
  for (Index row = 0; const auto& word : text.words) {
    if (const auto found = rows.find(word); found != rows.end()) {
      weights.words.row(row) = rows_of(*previous).row(found->second);
      weights.contexts.row(row) = rows_of(previous->contexts, width).row(found->second);
    }
    ++row;
  }
  return weights;
}

int most_threads(Index width) {
  constexpr std::size_t fewest_lines = 3;  // or summing a slice's lanes would cost more than multiplying
  return static_cast<int>(
      std::bit_floor(std::clamp<std::size_t>(lines_of(static_cast<std::size_t>(width)) / fewest_lines, 1, 8)));
}

Weights train(Weights start, const EpochText& text, std::span<const Passage> passages, const Training& training,
              int threads, const std::function<void(std::uint64_t)>& advance) {
  Trainer{start, text, training, threads}.run(passages, advance);
  if (!start.words.allFinite()) throw std::runtime_error{"training diverged; try a smaller --window or --negatives"};
  return start;
}

}  // namespace sensedrift::spaces
