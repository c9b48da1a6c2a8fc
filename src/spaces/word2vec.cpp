#include "sensedrift/spaces/word2vec.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>
#include <hwy/cache_control.h>

#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/parallel.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/stop.hpp"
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

/// Passages that are read in a row. Nothing but the weights carries over from one leg to the next.
struct Leg {
  std::uint64_t words_before = 0;
  std::vector<const Passage*> passages;
};

std::vector<Leg> legs_of(std::span<const Passage> passages, const Training& training) {
  std::vector<Leg> legs(1);
  std::uint64_t words = 0;
  for (int pass = 0; pass < training.passes; ++pass) {
    const auto lot = [&](std::size_t index) { return hash_of(training.seed, pass, passages[index].hash); };
    for (const auto index : order_by_hash(passages.size(), lot)) {
      if (words - legs.back().words_before >= training.leg_words) legs.push_back({words});
      legs.back().passages.push_back(&passages[index]);
      words += passages[index].words;
    }
  }
  return legs;
}

class Trainer {
 public:
  Trainer(Weights& weights, const EpochText& text, const Training& training, int threads)
      : weights_{weights},
        text_{text},
        training_{training},
        chances_{text.counts, training.subsample},
        slices_{static_cast<std::size_t>(most_threads(weights.words.cols()))},
        threads_{std::min(std::bit_floor(static_cast<std::size_t>(threads)), slices_)},
        stride_{line * lines_of(tile_words * Batcher{chances_, training_}.most_columns())},
        parts_(2 * slices_ * stride_),
        stripes_(threads_) {}

  /// `all_words` is of all legs together.
  void run(const Leg& leg, double all_words, const std::function<void(std::uint64_t)>& advance) {
    Meeting meeting{threads_};
    parallel_for(threads_, static_cast<int>(threads_), [&](std::size_t thread) {
      try {
        if (stripes_[thread].width == 0) stripes_[thread] = take_stripe(thread);
        run_thread(thread, leg, all_words, meeting, thread == 0 ? advance : nullptr);
      } catch (...) {
        meeting.give_up();
        throw;
      }
    });
  }

  /// Brings the weights up to date.
  void join_stripes() {
    parallel_for(threads_, static_cast<int>(threads_), [&](std::size_t thread) {
      exchange(thread, stripes_[thread], [](auto&& all, const auto& own) { all = own; });
    });
  }

 private:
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
  void run_thread(std::size_t thread, const Leg& leg, double all_words, Meeting& meeting,
                  const std::function<void(std::uint64_t)>& advance) {
    auto& stripe = stripes_[thread];
    auto training = training_;
    training.seed += leg.words_before;
    Batcher batcher{chances_, training};
    PassageReader reader{text_};
    Batch batch, coming;
    Floats pulls(stride_);
    std::uint64_t steps = 0;
    const auto step = [&] {
      float* parts = &parts_[++steps % 2 * slices_ * stride_];  // a slower thread may still read the last ones
      take_products(stripe, batch, parts + first_slice(thread) * stride_, stride_);
      if (!meeting.attend(steps)) return false;
      find_pulls(batch, parts, stride_, slices_, pulls.data());
      pull(stripe, batch, pulls.data(), coming);
      std::swap(batch, coming);
      return true;
    };
    auto done = static_cast<double>(leg.words_before);
    for (const auto* passage : leg.passages) {
      batcher.start(reader.read(*passage), static_cast<float>(std::lerp(first_rate, last_rate, done / all_words)));
      while (batcher.next(coming)) {
        if (!step()) return;
      }
      done += passage->words;
      if (advance) advance(passage->words);
    }
    step();
  }

  Weights& weights_;
  const EpochText& text_;
  Training training_;
  Chances chances_;
  std::size_t slices_;
  std::size_t threads_;
  std::size_t stride_;
  Floats parts_;
  std::vector<Stripe> stripes_;
};

/// The weights after some legs, on the shelf. Each has a name of its own, so that saving one shows as progress.
class Checkpoints {
 public:
  Checkpoints(const Observers& observers, std::uint64_t seed)
      : shelf_{observers.shelf}, prefix_{fmt::format("{}-{}-", observers.name, hex(seed))} {}

  /// Returns how many legs are done.
  std::size_t restore(Weights& weights, std::size_t legs) {
    for (; shelf_ != nullptr && legs > 0; --legs) {
      if (!shelf_->has(name_of(legs))) continue;
      for (std::size_t part = 0; auto* matrix : {&weights.words, &weights.contexts}) {
        shelf_->get(name_of(legs), part++).copy(reinterpret_cast<char*>(matrix->data()), bytes_of(*matrix).size());
      }
      return saved_ = legs;
    }
    return 0;
  }

  void save(const Weights& weights, std::size_t legs) {
    shelf_->put(name_of(legs), std::array{bytes_of(weights.words), bytes_of(weights.contexts)});
    std::filesystem::remove(shelf_->file(name_of(std::exchange(saved_, legs))));
  }

 private:
  static std::string_view bytes_of(const Vectors& matrix) {
    return {reinterpret_cast<const char*>(matrix.data()), static_cast<std::size_t>(matrix.size()) * sizeof(float)};
  }

  [[nodiscard]] std::string name_of(std::size_t legs) const { return prefix_ + std::to_string(legs); }

  const Shelf* shelf_;
  std::string prefix_;
  std::size_t saved_ = 0;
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
              int threads, const Observers& observers) {
  const auto legs = legs_of(passages, training);
  const auto all_words = words_in(passages) * static_cast<std::uint64_t>(training.passes);
  Checkpoints checkpoints{observers, training.seed};
  auto done = checkpoints.restore(start, legs.size());
  if (observers.advance) observers.advance(done < legs.size() ? legs[done].words_before : all_words);
  Trainer trainer{start, text, training, threads};
  for (Stopwatch unsaved; done < legs.size();) {
    check_stop();
    trainer.run(legs[done++], static_cast<double>(all_words), observers.advance);
    const bool is_last = done == legs.size();
    const bool saves = observers.shelf != nullptr && legs.size() > 1 &&
                       (is_last || stop_signal() != 0 || unsaved.seconds() >= observers.save_every);
    if (is_last || saves) trainer.join_stripes();
    if (!saves) continue;
    checkpoints.save(start, done);
    unsaved = {};
  }
  if (!start.words.allFinite()) throw std::runtime_error{"training diverged; try a smaller --window or --negatives"};
  return start;
}

}  // namespace sensedrift::spaces
