#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ostream.h>
#include <fmt/ranges.h>

#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/pipeline/counting.hpp"
#include "sensedrift/pipeline/verify.hpp"
#include "sensedrift/senses/tagger.hpp"
#include "sensedrift/store/records.hpp"

namespace sensedrift::pipeline {
namespace {

/// Shard, target, word and number of words, as the plan counts them.
using Uses = std::map<std::array<std::uint32_t, 4>, Use>;

bool is_identical(const Use& one, const Use& other) {
  const auto fields = [](const Use& use) { return std::tie(use.pos, use.candidates, use.similarities, use.sketch); };
  return fields(one) == fields(other);
}

/// As near as two devices come. Which of two close senses is first may differ between those.
bool is_alike(const Use& one, const Use& other) {
  constexpr float most_difference = 0.05F;
  const auto* same = std::ranges::find(other.candidates, one.candidates.front());
  if (same == other.candidates.end()) return false;
  const auto similarity = other.similarities.at(static_cast<std::size_t>(same - other.candidates.begin()));
  const int squares = std::transform_reduce(one.sketch.begin(), one.sketch.end(), other.sketch.begin(), 0, std::plus{},
                                            [](int first, int second) { return (first - second) * (first - second); });
  constexpr int most_distance = 40;  // of the 250 that a whole vector has
  return static_cast<float>(std::abs(one.similarities.front() - similarity)) * similarity_unit <= most_difference &&
         squares <= most_distance * most_distance;
}

Uses stored_uses(const store::Survey& survey, const std::set<std::uint32_t>& shards, std::set<std::string>& devices) {
  Uses uses;
  for (const auto& block : survey.blocks) {
    if (std::ranges::none_of(block.shards, [&](std::uint32_t shard) { return shards.contains(shard); })) continue;
    devices.insert(store::read<Coverage>(block.file).device);
    for (const auto& use : store::read<std::vector<Use>>(block.file)) {
      const auto shard = block.shards.at(use.shard);
      const auto target = block.targets.at(use.target);
      if (shards.contains(shard) && target != store::PlannedBlock::not_planned) {
        uses[{shard, target, use.word, use.words}] = use;
      }
    }
  }
  return uses;
}

Uses tag_again(Study& study, const Tagged& tagged, const std::set<std::uint32_t>& shards) {
  std::vector<std::uint32_t> targets(tagged.plan.targets.size());
  std::ranges::iota(targets, 0);
  const senses::Tagger tagger{tagged.plan, targets, tagged.table, study.language(), study.embedder()};
  Progress progress{"Tagging again", shards.size()};
  Uses uses;
  for (const auto shard : shards) {
    const std::array text{store::read<Shard>(study.folder().shard(tagged.plan.shards[shard]))};
    for (const auto& use : tagger.tag(text).uses) uses[{shard, use.target, use.word, use.words}] = use;
    progress.advance();
  }
  return uses;
}

}  // namespace

void verify_tags(std::ostream& out, Study& study, std::size_t shards) {
  constexpr double least_agreement = 0.99;
  if (!std::filesystem::exists(study.folder().text())) {
    throw InputError{"without the text nothing can be tagged again.", "sensedrift scan with the --corpus restores it."};
  }
  const Tagged tagged{study.folder()};
  if (study.tagger_hash() != tagged.table.tagger) {
    throw InputError{"the model, inventory or language at hand is not the one that tagged this run.",
                     "Name the right one, as with --model. record.json under logs/ has their hashes."};
  }
  std::set<std::uint32_t> chosen;
  for (const auto shard :
       order_by_hash(tagged.plan.shards.size(), [&](auto at) { return tagged.plan.shards[at].id; })) {
    if (chosen.size() < shards) chosen.insert(static_cast<std::uint32_t>(shard));
  }
  std::set<std::string> devices;
  const auto stored = stored_uses(tagged.survey, chosen, devices);
  std::uint64_t all = stored.size(), identical = 0, alike = 0;
  for (const auto& [place, use] : tag_again(study, tagged, chosen)) {
    const auto old = stored.find(place);
    all += old == stored.end() ? 1 : 0;
    identical += old != stored.end() && is_identical(old->second, use) ? 1 : 0;
    alike += old != stored.end() && is_alike(old->second, use) ? 1 : 0;
  }
  fmt::print(out, "Tagged {} again on {}, after {}: of {}, {} agree, and {} have the same bits.\n",
             count_of(chosen.size(), "shard"), study.embedder().encoder().device(), fmt::join(devices, " and "),
             count_of(all, "use"), with_commas(alike), with_commas(identical));
  if (all == 0) throw InputError{"these shards have no use of a target.", "Give --retag a higher number."};
  if (static_cast<double>(alike) >= least_agreement * static_cast<double>(all)) return;
  throw InputError{"the blocks are not what this model gives for this text.", "Tag the run anew, into another folder."};
}

}  // namespace sensedrift::pipeline
