// Prints go to buckets by their hash, and the matches back to the sections, so no step holds more than its part.
#include <algorithm>

#include "pipeline/scan_steps.hpp"
#include "sensedrift/plan/repeats.hpp"

namespace sensedrift::pipeline {
namespace {

struct Repeat {
  std::uint32_t section = 0;
  std::vector<TextSpan> spans;
};

/// The first section of each job, and then the end.
std::vector<std::uint32_t> divide(const std::vector<SectionPlace>& sections) {
  // Each job reads from the file of every other, so there must not be too many.
  constexpr std::uint64_t most_jobs = 1000;
  std::uint64_t all_bytes = 0;
  for (const auto& section : sections) all_bytes += section.text_size;
  const auto job_bytes =
      std::clamp<std::uint64_t>(all_bytes / 16, 1 << 18, std::max<std::uint64_t>(all_bytes / most_jobs, 1 << 22));
  std::vector<std::uint32_t> starts;
  auto bytes = job_bytes;
  for (std::uint32_t section = 0; section < sections.size(); bytes += sections[section++].text_size) {
    if (bytes < job_bytes) continue;
    starts.push_back(section);
    bytes = 0;
  }
  starts.push_back(static_cast<std::uint32_t>(sections.size()));
  return starts;
}

}  // namespace

std::vector<std::vector<TextSpan>> find_repeats(ranks::Crew& crew, const std::vector<SectionPlace>& sections) {
  const auto starts = divide(sections);
  const auto jobs = starts.size() - 1;
  const auto all_prints = crew.deal("Looking for reprints", jobs, [&](std::size_t job) {
    SectionFiles files{crew};
    std::vector<std::string> buckets(jobs);
    std::vector<plan::Print> prints;
    for (auto section = starts[job]; section < starts[job + 1]; ++section) {
      const auto is_edge = [&](std::uint32_t other) {
        return other >= sections.size() || sections[other].document != sections[section].document;
      };
      prints.clear();
      plan::add_prints(files.read(sections[section]).section, {section, is_edge(section - 1), is_edge(section + 1)},
                       prints);
      for (const auto& print : prints) pack_into(buckets[(print.hash >> 32U) * jobs >> 32U], print);
    }
    return buckets;
  });
  std::vector<std::uint32_t> ranks(sections.size());
  std::ranges::transform(sections, ranks.begin(), &SectionPlace::rank);
  const auto all_matches = crew.deal("Matching", jobs, [&](std::size_t bucket) {
    std::vector<std::string> by_job(jobs);
    for (const auto& match : plan::find_matches(crew.collect<plan::Print>(all_prints, bucket), ranks)) {
      pack_into(by_job[static_cast<std::size_t>(std::ranges::upper_bound(starts, match.section) - starts.begin() - 1)],
                match);
    }
    return by_job;
  });
  const auto mark = [&](std::size_t job) {
    SectionFiles files{crew};
    auto matches = crew.collect<plan::Match>(all_matches, job);
    std::ranges::sort(matches, {}, &plan::Match::section);
    std::vector<Repeat> repeats;
    for (auto section = starts[job]; section < starts[job + 1]; ++section) {
      const auto range = std::ranges::equal_range(matches, section, {}, &plan::Match::section);
      std::vector own(range.begin(), range.end());
      plan::keep_passages(own);
      if (!own.empty()) repeats.push_back({section, plan::repeated_spans(files.read(sections[section]).section, own)});
    }
    return repeats;
  };
  std::vector<std::vector<TextSpan>> all(sections.size());
  crew.gather("Marking reprints", jobs, mark, [&](std::size_t /*job*/, std::vector<Repeat> repeats) {
    for (auto& repeat : repeats) all[repeat.section] = std::move(repeat.spans);
  });
  return crew.from_first([&] { return std::move(all); });
}

}  // namespace sensedrift::pipeline
