#include "sensedrift/ranks/crew.hpp"

#include <algorithm>

#include "sensedrift/base/files.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/base/parallel.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/stop.hpp"

namespace sensedrift::ranks {
namespace fs = std::filesystem;
namespace {

std::size_t jobs_for(int threads) { return static_cast<std::size_t>(threads == 1 ? 1 : 2 * threads); }

}  // namespace

Crew::Crew(World& world, int threads, fs::path scratch) : world_{world}, threads_{threads}, shelf_{std::move(scratch)} {
  jobs_at_once_ = from_first([&] { return jobs_for(threads); });
}

Crew Crew::resuming(const std::function<std::uint64_t()>& key) const {
  auto crew = *this;
  crew.key_ = hash_of(version(), key_, from_first(key));
  return crew;
}

Crew Crew::with_at_most(int threads) const {
  auto crew = *this;
  crew.threads_ = std::min(threads_, threads);
  crew.jobs_at_once_ = std::min(jobs_at_once_, jobs_for(threads));
  return crew;
}

void Crew::each(const std::string& label, std::size_t count, const std::function<void(std::size_t)>& work) const {
  if (count == 0) return;
  world_.on_first([&] { fs::create_directories(shelf_.folder()); });
  Progress progress{label, count};
  const bool is_alone = world_.size() == 1;
  const auto size = is_alone ? count : jobs_at_once_;
  const auto size_of = [&](std::size_t group) { return std::min(size, count - group * size); };
  world_.share_out((count + size - 1) / size,
                   [&](std::size_t group) {
                     parallel_for(size_of(group), threads_, [&](std::size_t job) {
                       check_stop();
                       work(group * size + job);
                       if (is_alone) progress.advance();
                     });
                   },
                   [&](std::size_t group) { progress.advance(size_of(group)); });
}

Dealt Crew::deal(const std::string& label, std::size_t count,
                 const std::function<std::vector<std::string>(std::size_t)>& work) const {
  Dealt dealt{hex(hash_of(key_, label, count)), count};
  each(label, count, [&](std::size_t job) {
    if (key_ != 0 && shelf_.has(dealt.item(job))) return;
    const auto parts = work(job);
    shelf_.put(dealt.item(job), std::vector<std::string_view>{parts.begin(), parts.end()});
  });
  return dealt;
}

void Crew::hand_to_first(const Dealt& dealt, const std::function<void(std::size_t, std::string_view)>& consume) const {
  world_.on_first([&] {
    for (std::size_t job = 0; job < dealt.jobs; ++job) {
      check_stop();
      consume(job, shelf_.get(dealt.item(job)));
      if (key_ == 0) fs::remove(shelf_.file(dealt.item(job)));
    }
  });
}

void Crew::clear() const {
  world_.on_first([&] {
    shelf_.clear();
    remove_if_empty(shelf_.folder().parent_path());
  });
}

}  // namespace sensedrift::ranks
