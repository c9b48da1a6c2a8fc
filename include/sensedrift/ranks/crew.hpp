#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "sensedrift/base/packing.hpp"
#include "sensedrift/base/shelf.hpp"
#include "sensedrift/ranks/world.hpp"

namespace sensedrift::ranks {

/// What `make` gives on the first rank, on all.
template <class Make>
auto from_first(World& world, const Make& make) {
  std::invoke_result_t<Make> value{};
  world.on_first([&] { value = make(); });
  if (world.size() == 1) return value;
  const auto bytes = world.exchange(world.is_first() ? pack(value) : "").front();
  return world.is_first() ? value : unpack<decltype(value)>(bytes);
}

/// What the jobs of one step have left for those of a later one.
struct Dealt {
  std::string step;
  std::size_t jobs = 0;

  [[nodiscard]] std::string item(std::size_t job) const { return step + "-" + std::to_string(job); }
};

/// All threads of all ranks. What jobs make goes through a shelf that all ranks see.
/// As with `World`, all ranks make the same calls in the same order.
class Crew {
 public:
  Crew(World& world, int threads, std::filesystem::path scratch);

  /// A crew that does no job again whose result is on the shelf. The key, which the first rank makes, is added to
  /// this crew's. With a step's label it must cover all that the jobs depend on.
  [[nodiscard]] Crew resuming(const std::function<std::uint64_t()>& key) const;
  /// For jobs that take much memory, or use the threads themselves.
  [[nodiscard]] Crew with_at_most(int threads) const;

  [[nodiscard]] World& world() const { return world_; }
  [[nodiscard]] const Shelf& shelf() const { return shelf_; }

  template <class Make>
  [[nodiscard]] auto from_first(const Make& make) const {
    return ranks::from_first(world_, make);
  }

  /// Does each job below `count` on some thread. The first rank shows the progress under `label`.
  void each(const std::string& label, std::size_t count, const std::function<void(std::size_t)>& work) const;

  /// The same, and each job gives a part for each job of a later step.
  [[nodiscard]] Dealt deal(const std::string& label, std::size_t count,
                           const std::function<std::vector<std::string>(std::size_t)>& work) const;
  /// Visits what was packed into all parts for one such job.
  template <class Row>
  void for_each_row(const Dealt& dealt, std::size_t job, const auto& visit) const {
    for (std::size_t dealer = 0; dealer < dealt.jobs; ++dealer) {
      const auto part = shelf_.get(dealt.item(dealer), job);
      for (std::string_view bytes = part; !bytes.empty();) {
        Row row{};
        unpack_from(bytes, row);
        visit(std::move(row));
      }
    }
  }

  /// The same, as a list.
  template <class Row>
  [[nodiscard]] std::vector<Row> collect(const Dealt& dealt, std::size_t job) const {
    std::vector<Row> rows;
    for_each_row<Row>(dealt, job, [&](Row row) { rows.push_back(std::move(row)); });
    return rows;
  }

  /// As `each`, and then the first rank is given what each job made, in order.
  template <class Work, class Consume>
  void gather(const std::string& label, std::size_t count, const Work& work, const Consume& consume) const {
    const auto packed = [&](std::size_t job) {
      std::vector<std::string> parts(1);
      pack_into(parts.front(), work(job));
      return parts;
    };
    hand_to_first(deal(label, count, packed), [&](std::size_t job, std::string_view bytes) {
      consume(job, unpack<std::invoke_result_t<Work, std::size_t>>(bytes));
    });
  }

  /// Deletes all that is on the shelf.
  void clear() const;

 private:
  void hand_to_first(const Dealt& dealt, const std::function<void(std::size_t, std::string_view)>& consume) const;

  World& world_;
  int threads_;
  std::size_t jobs_at_once_ = 1;
  Shelf shelf_;
  std::uint64_t key_ = 0;
};

}  // namespace sensedrift::ranks
