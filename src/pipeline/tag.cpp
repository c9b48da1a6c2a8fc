#include <algorithm>
#include <deque>
#include <future>

#include <fmt/format.h>

#include "induce_steps.hpp"
#include "sensedrift/base/packing.hpp"
#include "sensedrift/base/parallel.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/vitals.hpp"
#include "sensedrift/pipeline/stages.hpp"
#include "sensedrift/plan/leases.hpp"
#include "sensedrift/senses/tagger.hpp"
#include "sensedrift/store/blocks.hpp"
#include "sensedrift/store/records.hpp"

namespace sensedrift::pipeline {
namespace {

/// Enough batches that a rank's threads seldom wait for each other.
std::uint64_t lease_words(const senses::Embedder& embedder) {
  const auto& encoder = embedder.encoder();
  return (encoder.is_on_host() ? 24 : 2) * static_cast<std::uint64_t>(embedder.threads()) * encoder.batch_pieces();
}

plan::Leases find_work(Study& study, const Plan& plan, const store::Survey& survey, int ranks) {
  for (const auto& [file, reason] : survey.unusable) {
    note(fmt::format("{} {}, and is set aside.", file.string(), reason));
    store::set_aside(file);
  }
  const auto done = survey.finished_shards();
  if (done == plan.shards.size()) return {};
  if (done > 0) note(fmt::format("Going on: {} of {} are tagged already", done, count_of(plan.shards.size(), "shard")));
  return plan::leases_left(plan, survey.covered, lease_words(study.embedder()), ranks);
}

/// One rank's tagging, from leases to blocks.
class Worker {
 public:
  Worker(Study& study, const TagWork& task, const plan::Leases& work, int rank)
      : study_{study},
        task_{task},
        work_{work},
        blocks_{task.blocks, rank, std::chrono::seconds{study.settings().save_every}} {}

  /// With a GPU it returns while the lease runs, so that others are read and written meanwhile.
  void take(std::size_t index) {
    const auto& lease = work_.leases[index];
    if (!tagger_ || target_set_ != lease.target_set) {
      settle(0);
      target_set_ = lease.target_set;
      tagger_.emplace(task_.plan, work_.target_sets[target_set_], task_.table, study_.language(), study_.embedder());
    }
    const bool overlaps = !study_.embedder().encoder().is_on_host();
    running_.push_back(
        std::async(overlaps ? std::launch::async : std::launch::deferred, [this, &lease, &tagger = *tagger_] {
          auto block = tagger.tag(read(lease));
          if (task_.finish) task_.finish(block);
          blocks_.add(std::move(block));
        }));
    settle(overlaps ? 3 : 0);
  }

  /// What is finished is kept, also after a failure.
  void finish() {
    try {
      settle(0);
    } catch (...) {
      running_.clear();
      blocks_.flush();
      throw;
    }
    blocks_.flush();
  }

 private:
  [[nodiscard]] std::vector<Shard> read(const plan::Lease& lease) const {
    std::vector<Shard> shards(lease.shards.size());
    parallel_for(shards.size(), study_.threads(), [&](std::size_t index) {
      shards[index] = store::read_or_set_aside<Shard>(study_.folder().shard(task_.plan.shards[lease.shards[index]]));
    });
    return shards;
  }

  void settle(std::size_t most_running) {
    while (running_.size() > most_running) {
      auto oldest = std::move(running_.front());
      running_.pop_front();
      oldest.get();
    }
  }

  Study& study_;
  const TagWork& task_;
  const plan::Leases& work_;
  store::BlockWriter blocks_;
  std::optional<senses::Tagger> tagger_;
  std::uint32_t target_set_ = 0;
  std::deque<std::future<void>> running_;
};

void report(ranks::World& world, const senses::Embedder& embedder, std::uint64_t pieces, double seconds) {
  std::uint64_t all_pieces = 0;
  for (const auto& count : world.exchange(std::to_string(pieces))) all_pieces += std::stoull(count);
  if (!world.is_first()) return;
  note(fmt::format("Tagged: {} in {}, {} a second ({}, {} of {})", count_of(all_pieces, "word piece"),
                   format_duration(seconds),
                   with_commas(static_cast<std::uint64_t>(static_cast<double>(all_pieces) / seconds)),
                   embedder.encoder().device(), count_of(static_cast<std::uint64_t>(world.size()), "rank"),
                   count_of(static_cast<std::uint64_t>(embedder.threads()), "thread")));
}

}  // namespace

void tag(Study& study, ranks::World& world) {
  const auto folder = study.folder();
  Plan plan;
  SenseTable table;
  world.on_each([&] {
    plan = store::read<Plan>(folder.plan());
    table = store::read<SenseTable>(folder.senses());
  });
  const TagWork task{plan, table, folder.blocks(table.made_from)};
  tag_rest(study, world, task, [&] { return store::survey_blocks(task.blocks, table.made_from, plan); });
}

void tag_rest(Study& study, ranks::World& world, const TagWork& task, const std::function<store::Survey()>& survey) {
  const auto& plan = task.plan;
  const auto work = ranks::from_first(world, [&] { return find_work(study, plan, survey(), world.size()); });
  if (work.leases.empty()) return;

  world.on_each([&] {
    study.embedder();
    if (world.size() > 1) note(fmt::format("Rank {} tags on {}", world.rank(), vitals().device));
  });
  Worker worker{study, task, work, world.rank()};
  const Stopwatch clock;
  const auto pieces_before = study.embedder().pieces_encoded();
  {
    std::uint64_t words = 0;
    for (const auto& lease : work.leases) words += plan::words_in(plan, lease);
    Progress progress{"Tagging", words};
    try {
      world.share_out(work.leases.size(), std::bind_front(&Worker::take, &worker),
                      [&](std::size_t index) { progress.advance(plan::words_in(plan, work.leases[index])); });
    } catch (...) {
      world.on_each([&] { worker.finish(); });
      throw;
    }
    world.on_each([&] { worker.finish(); });
  }
  report(world, study.embedder(), study.embedder().pieces_encoded() - pieces_before, clock.seconds());
}

}  // namespace sensedrift::pipeline
