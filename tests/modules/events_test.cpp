// Births, deaths, splits and merges, in planted counts.
#include <random>

#include "modules/counts_fixture.hpp"

namespace sensedrift::testing {
namespace {

using Series = std::vector<double>;

std::vector<std::string> told(const std::vector<Event>& events) {
  std::vector<std::string> all;
  all.reserve(events.size());
  for (const auto& event : events) {
    all.push_back(fmt::format("{} of {} in {}", name_of(event.kind), event.senses.front(), event.epoch));
  }
  return all;
}

std::vector<std::string> events_in(const std::vector<Series>& senses) { return told(results_of(senses).events); }

TEST(Events, AreFoundAtBothEndsOfALife) {
  const Series host(10, 140);
  Counted visit;
  for (int turn = 0; turn < 100; ++turn) {
    visit.add(0, visit.add_document(turn / 10), {7, turn >= 30 && turn < 70 ? 2.0 + turn % 3 : 0});
  }
  EXPECT_THAT(told(visit.results().events), ElementsAre("birth of 1 in 3", "death of 1 in 7"));
  EXPECT_THAT(events_in({host, {60, 55, 65, 60, 0, 0, 0, 0, 0, 0}}), ElementsAre("death of 1 in 4"));
  EXPECT_THAT(events_in({host, {20, 22, 18, 20, 90, 95, 85, 90, 90, 90}}), IsEmpty());
}

TEST(Events, AreNotMadeByEpochsTooThinToShowASense) {
  const Series rare{0, 0, 0, 0, 40, 42, 38, 40};
  EXPECT_THAT(events_in({{6, 8, 5, 9, 900, 900, 900, 900}, rare}), IsEmpty());
  EXPECT_THAT(events_in({Series(8, 900), rare}), ElementsAre("birth of 1 in 4"));

  const auto events = results_of({{900, 900, 5, 4, 900, 900, 900, 900}, rare}).events;
  ASSERT_EQ(events.size(), 1);
  EXPECT_THAT(events[0].interval, ElementsAre(2, 4));
}

TEST(Events, AreNotFoundInSensesThatComeInBurstsAtAnyTime) {
  std::mt19937 random{1};
  Counted counted;
  for (int decade = 0; decade < 10; ++decade) {
    for (int turn = 0; turn < 2 + decade; ++turn) {
      const auto document = counted.add_document(decade);
      for (std::size_t word = 0; word < 200; ++word) {
        const auto burst = random() % (3 + word / 10) == 0 ? 1 + random() % 12 : 0;
        counted.add(word, document, {static_cast<double>(1 + random() % 10), static_cast<double>(burst)});
      }
    }
  }
  EXPECT_THAT(told(counted.results().events), IsEmpty());
}

TEST(Events, IncludeTwoSensesThatDrawApartOrTogether) {
  for (const bool is_split : {true, false}) {
    Counted counted;
    for (int turn = 0; turn < 40; ++turn) {
      const auto document = counted.add_document(turn / 5);
      counted.add(0, document, {10, 10});
      const double between = ((turn < 25) == is_split ? 12 : 1) + turn % 2;
      for (const std::uint32_t sense : {0U, 1U}) {
        counted.tallies[0].doubts.push_back({{document, sense, between / 2, between / 2}, 1 - sense});
      }
    }
    EXPECT_THAT(told(counted.results().events), ElementsAre(is_split ? "split of 0 in 5" : "merge of 0 in 5"));
  }
}

TEST(Events, IncludeASenseThatGivesWayToTwoOnEitherSideOfIt) {
  const std::array left{1.F, 0.F}, middle{0.707F, 0.707F}, right{0.F, 1.F};
  Counted counted;
  for (int turn = 0; turn < 80; ++turn) {
    counted.add(0, counted.add_document(turn / 10), turn < 40 ? Series{16, 2, 2} : Series{4, 8, 8});
  }
  counted.tallies[0].vectors = {middle, left, right};
  EXPECT_THAT(told(counted.results().events), ElementsAre("split of 1 in 4"));
  counted.tallies[0].vectors = {left, middle, right};
  EXPECT_THAT(told(counted.results().events), IsEmpty());
}

}  // namespace
}  // namespace sensedrift::testing
