#include "sensedrift/senses/groups.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <Eigen/Core>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/unicode.hpp"
#include "sensedrift/io/table_reader.hpp"
#include "sensedrift/maths/statistics.hpp"

namespace sensedrift::senses {
namespace {

/// About the grain of a desk dictionary. Nouns are alike in use more readily: a trade union and a union of states are.
constexpr float least_likeness_of_nouns = 0.71F;
constexpr float least_likeness = 0.62F;
constexpr float never = -1e6F;

/// Use alone would join senses that share their contexts, such as the two of "economy"; definitions keep them apart.
float likeness(const Meaning& first, const Meaning& second) {
  const auto &one = first.entry, &other = second.entry;
  const bool is_users_distinction = one.source == other.source && (one.topic.empty() || other.topic.empty());
  const bool has_other_pos =
      one.sense.pos != other.sense.pos && is_content(one.sense.pos) && is_content(other.sense.pos);
  if (has_other_pos || is_users_distinction || one.stands_alone || other.stands_alone) return never;
  const float by_use = maths::dot(first.vector, second.vector);
  const bool are_defined = !first.definition.empty() && !second.definition.empty();
  const float by_definition = are_defined ? maths::dot(first.definition, second.definition) : by_use;
  const bool is_same_topic = one.sense.pos != Pos::noun || one.topic == other.topic;  // verbs' topics say little
  const float alike = (by_use + by_definition) / 2 + (is_same_topic ? 0.1F : 0);
  // The act and the result of a "decision" are both also a determination and a conclusion.
  const auto is_shared = [&](const std::string& word) { return std::ranges::contains(other.synonyms, word); };
  return std::ranges::count_if(one.synonyms, is_shared) >= 3 ? std::max(alike, least_likeness_of_nouns) : alike;
}

}  // namespace

void link_twins(std::span<Meaning> senses) {
  const auto count = std::ssize(senses);
  const auto at = [&](Eigen::Index index) -> Meaning& { return senses[static_cast<std::size_t>(index)]; };
  Eigen::MatrixXf between = Eigen::MatrixXf::Constant(count, count, never);
  for (Eigen::Index row = 0; row < count; ++row) {
    for (Eigen::Index column = 0; column < row; ++column) {
      between(row, column) = between(column, row) = likeness(at(row), at(column));
    }
  }
  Eigen::VectorXf sizes = Eigen::VectorXf::Ones(count);
  for (Eigen::Index first = 0, second = 0; count > 0 && between.maxCoeff(&first, &second) > 0;) {
    if (first > second) std::swap(first, second);
    at(second).entry.sense.twin = static_cast<std::uint32_t>(first);
    at(second).entry.sense.likeness = between(first, second);
    const Eigen::VectorXf joined =
        (sizes[first] * between.col(first) + sizes[second] * between.col(second)) / (sizes[first] + sizes[second]);
    sizes[first] += sizes[second];
    between.col(first) = joined;
    between.row(first) = joined;
    between.col(second).fill(never);
    between.row(second).fill(never);
  }
}

Grouping::Grouping(const config::Settings& settings) : joins_twins_{!settings.fine_senses} {
  if (settings.groups.empty()) return;
  const auto add = [&](const io::Cells& cells, const io::TextReader& row) {
    const auto keys = unicode::fold(cells[0]);
    for (const auto key : split(keys, " ,;|")) {
      if (cells[1].empty() || users_.try_emplace(key, cells[1]).first->second == cells[1]) continue;
      row.reject(std::string{key} + " is in two groups.", "Give each sense one group.");
    }
  };
  if (!io::read_table(settings.groups, {"keys|key|sense|senses", "group"}, add)) {
    throw InputError{settings.groups.string() + " has no header.", R"(Head its columns "sense" and "group".)"};
  }
}

std::vector<std::uint32_t> Grouping::groups_of(std::span<const Sense> senses) const {
  std::vector<std::uint32_t> roots;
  std::vector<std::uint32_t> groups;
  std::map<std::pair<std::string, std::uint32_t>, std::uint32_t> firsts;
  for (std::uint32_t index = 0; index < senses.size(); ++index) {
    const auto& sense = senses[index];
    const bool is_twin = sense.likeness >= (sense.pos == Pos::noun ? least_likeness_of_nouns : least_likeness);
    roots.push_back(joins_twins_ && is_twin ? roots.at(sense.twin) : index);
    const auto users = users_.find(sense.key);
    const auto name =
        users == users_.end() ? std::pair{std::string{}, roots.back()} : std::pair{unicode::fold(users->second), 0U};
    groups.push_back(firsts.try_emplace(name, index).first->second);
  }
  return groups;
}

const std::string& Grouping::label_of(const Sense& sense) const {
  const auto users = users_.find(sense.key);
  return users == users_.end() ? sense.label : users->second;
}

void Grouping::check(std::span<const Sense> senses) const {
  if (users_.empty()) return;
  const auto word_of = [](std::string_view key) { return key.substr(0, key.find('%')); };
  std::set<std::string_view> known;
  for (const auto& sense : senses) known.insert({sense.key, word_of(sense.key)});
  std::vector<std::string> unknown;
  for (const auto& [key, group] : users_) {
    const bool is_about_a_target = known.contains(word_of(key)) || word_of(key) == key;
    if (is_about_a_target && !known.contains(key)) unknown.push_back(key);
  }
  std::ranges::sort(unknown);
  if (!unknown.empty()) {
    throw InputError{"--groups has senses that the inventory lacks: " + some_of(unknown) + ".",
                     "The run's inventory.tsv lists the keys."};
  }
}

}  // namespace sensedrift::senses
