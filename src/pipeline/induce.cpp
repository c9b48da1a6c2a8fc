#include <algorithm>

#include <fmt/ranges.h>

#include "induce_steps.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/inventory/entry.hpp"
#include "sensedrift/io/table_writer.hpp"
#include "sensedrift/pipeline/stages.hpp"
#include "sensedrift/store/checksums.hpp"
#include "sensedrift/store/records.hpp"

namespace sensedrift::pipeline {
namespace {

namespace fs = std::filesystem;

/// The clusters as records, and the uses that are to be quoted for them.
class Writer {
 public:
  Writer(const Tagged& tagged, Induction& induction) : tagged_{tagged}, induction_{induction} {}

  void add(std::uint32_t target, Role role, std::span<const induction::Cluster> clusters) {
    const auto& lemma = tagged_.plan.targets[target];
    const auto known = tagged_.table.senses_of(lemma);
    for (int number = 0; const auto& cluster : clusters) {
      if (role == Role::searched && cluster.proposed.empty()) continue;
      const auto key =
          fmt::format("{}{}{}", inventory::key_prefix(lemma), role == Role::induced ? "i" : "new", ++number);
      const auto nearest = cluster.nearest < known.size() ? known[cluster.nearest] : Sense{};
      role == Role::induced ? add_sense({key, lemma, cluster.pos}, cluster, nearest)
                            : add_proposal({target, key, cluster.pos}, cluster, nearest);
    }
  }

  /// The record appears last, so a kill leaves nothing that looks finished.
  void write(const store::RunFolder& folder, std::vector<Cited> cited) const {
    fs::remove(folder.induction());
    Quotes of_senses, of_proposals{induction_.asked};
    for (std::size_t row = 0; const auto& [is_of_sense, owner, is_earliest] : owners_) {
      auto& quote = (is_of_sense ? of_senses : of_proposals).all.emplace_back(std::move(cited[row++].quote));
      quote.owner = owner;
      quote.is_earliest = is_earliest ? 1 : 0;
    }
    store::write(folder.quotes(), of_proposals);
    store::write_listed(folder.induced(), [&](std::ostream& out) {
      io::write_row(out,
                    {"word", "sense", "pos", "label", "gloss", "usage", "uses", "nearest_sense", "example", "source"});
      for (auto& quote : of_senses.all) {
        const auto& sense = induction_.found.senses[quote.owner];
        std::ranges::replace(quote.sentence, '|', '/');  // in an inventory it stands between examples
        io::write_row(out, {sense.lemma, sense.key, content_name(sense.pos), sense.label, sense.gloss, sense.usage,
                            sense.frequency, nearest_[quote.owner], quote.sentence, quote.source()});
      }
    });
    store::write(folder.induction(), induction_);
  }

  std::vector<Use> quoted;

 private:
  struct Owner {
    bool is_sense = false;
    std::uint32_t row = 0;
    bool is_earliest = false;
  };

  static std::string listed(const induction::Cluster& cluster, std::size_t most) {
    return fmt::format("{}", fmt::join(cluster.contexts | std::views::take(most), ", "));
  }

  void quote(std::span<const Use> uses, Owner owner) {
    quoted.append_range(uses);
    owners_.resize(quoted.size(), owner);
  }

  void add_sense(Sense sense, const induction::Cluster& cluster, const Sense& nearest) {
    auto& found = induction_.found;
    quote(cluster.typical, {true, static_cast<std::uint32_t>(found.senses.size())});
    sense.label = listed(cluster, 3);
    sense.gloss = listed(cluster, cluster.contexts.size());
    if (!cluster.expression.empty()) {
      sense.pos = Pos::expression;
      sense.label = cluster.expression;
      sense.gloss = "a fixed expression, which is counted apart";
    } else if (!nearest.key.empty()) {
      sense.gloss += fmt::format(" (nearest: {})", nearest.gloss.empty() ? nearest.key : nearest.gloss);
    }
    sense.usage = induced_usage;
    sense.frequency = static_cast<std::uint32_t>(std::lround(cluster.uses));
    found.senses.push_back(std::move(sense));
    found.vectors.append_range(cluster.centroid);
    nearest_.push_back(nearest.key);
  }

  void add_proposal(Proposal proposal, const induction::Cluster& cluster, const Sense& nearest) {
    const auto row = static_cast<std::uint32_t>(induction_.proposals.size());
    quote(cluster.typical, {false, row});
    quote({&cluster.earliest, 1}, {false, row, true});
    proposal.contexts = listed(cluster, cluster.contexts.size());
    proposal.nearest = nearest.key;
    proposal.nearest_gloss = nearest.gloss;
    proposal.fit = cluster.fit;
    induction_.proposals.push_back(std::move(proposal));
    for (const auto& use : cluster.proposed) induction_.uses.emplace_back(use).proposal = row;
  }

  const Tagged& tagged_;
  Induction& induction_;
  std::vector<Owner> owners_;  ///< Of each quoted use.
  std::vector<std::string> nearest_;
};

void report(const Induction& induction, double seconds) {
  std::map<std::string_view, int> senses;
  for (const auto& sense : induction.found.senses) ++senses[sense.lemma];
  if (senses.empty()) return;
  const auto with_one = std::ranges::count(senses | std::views::values, 1);
  note(fmt::format("Induced: {} of {}, in {}; {} with one sense. induced.tsv describes them",
                   count_of(induction.found.senses.size(), "sense"), count_of(senses.size(), "word"),
                   format_duration(seconds), count_of(static_cast<std::uint64_t>(with_one), "word")));
}

void find_senses(Study& study, ranks::Crew& crew, const Tagged& tagged, Induction induction) {
  const Stopwatch clock;
  const auto folder = study.folder();
  Clusters clusters(tagged.plan.targets.size());
  const auto resuming = crew.resuming([&] { return hash_of(induction.asked, induction.samples); });
  cluster_words(study, resuming, tagged,
                induction.samples == 0 ? tagged.survey : marked_blocks(folder, tagged.survey, induction.samples),
                Role::induced, clusters);
  cluster_words(study, resuming, tagged, tagged.survey, Role::searched, clusters);
  find_earliest(study, crew, tagged, clusters);
  Writer writer{tagged, induction};
  for (std::uint32_t target = 0; const auto role : roles_of(tagged, study.settings())) {
    writer.add(target, role, std::exchange(clusters[target], {}));
    ++target;
  }
  auto cited = cite_uses(study, crew, tagged.plan, writer.quoted);
  crew.world().on_first([&] {
    writer.write(folder, std::move(cited));
    report(induction, clock.seconds());
  });
}

bool is_current(const store::RunFolder& folder, const Induction& wanted) {
  const auto old = store::read_if_sound<Induction>(folder.induction()).value_or(Induction{});
  const bool has_quotes = store::read_if_sound<Quotes>(folder.quotes()).value_or(Quotes{}).asked == wanted.asked;
  // Without the text nothing could be quoted anew.
  return old.asked == wanted.asked && old.samples == wanted.samples &&
         (!fs::exists(folder.text()) || (has_quotes && store::keep_if_intact(folder.induced())));
}

void count_induced(Study& study, ranks::Crew& crew, const Tagged& tagged) {
  Induction induction;
  std::optional<Recount> recount;
  crew.world().on_each([&] {
    induction = store::read<Induction>(study.folder().induction());
    recount.emplace(study.folder(), tagged, induction);
  });
  if (!recount) return;
  const auto label = [&](Block& block) {
    induction::label(block, induction);
    block.samples = {};
    block.vectors = {};
  };
  tag_rest(study, crew.world(), {recount->plan, tagged.table, recount->blocks, label}, [&] { return recount->survey; });
}

}  // namespace

void induce(Study& study, ranks::World& world, Proposals proposals) {
  const auto& settings = study.settings();
  const auto folder = study.folder();
  ranks::Crew crew{world, study.threads(), folder.scratch("induce")};
  std::optional<Tagged> tagged;
  world.on_each([&] { tagged.emplace(folder); });
  if (!tagged) return;
  const bool searches =
      proposals == Proposals::wanted && std::ranges::contains(roles_of(*tagged, settings), Role::searched);
  if (!searches && !needs_induction(*tagged, settings)) return;
  const Induction wanted{induction_hash(*tagged, settings), mark_samples(study, world, *tagged)};
  if (!crew.from_first([&] { return is_current(folder, wanted); })) find_senses(study, crew, *tagged, wanted);
  crew.clear();
  count_induced(study, crew, *tagged);
}

void find_changes(Study& study, ranks::World& world, Rescan when) {
  if (study.settings().induce == config::Induce::thesaurus) return induce_by_thesaurus(study, world);
  prepare(study, world, when);
  tag(study, world);
  induce(study, world, Proposals::wanted);
  reduce(study, world);
}

}  // namespace sensedrift::pipeline
