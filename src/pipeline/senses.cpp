#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/base/lowest.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/pipeline/stages.hpp"
#include "sensedrift/pipeline/summary.hpp"
#include "sensedrift/ranks/crew.hpp"
#include "sensedrift/senses/calibration.hpp"
#include "sensedrift/senses/finder.hpp"
#include "sensedrift/senses/table.hpp"
#include "sensedrift/store/checksums.hpp"
#include "sensedrift/store/records.hpp"
#include "sensedrift/store/tables.hpp"

namespace sensedrift::pipeline {
namespace {

struct Drawn {
  std::uint64_t hash = 0;
  std::string text;
  std::vector<TextSpan> words;
};

void keep_drawn(std::vector<Drawn>& sentences) {
  constexpr std::size_t most = 600;
  keep_lowest(sentences, most, [](const Drawn& sentence) { return std::tie(sentence.hash, sentence.text); });
}

/// The sentences with the lowest hashes, with their content words. Only the first rank gets them.
std::vector<Drawn> draw_sentences(Study& study, ranks::Crew& crew, const std::vector<ShardEntry>& shards) {
  const auto years = shards_by_year(shards);
  const auto draw = [&](std::size_t year) {
    std::vector<Drawn> drawn;
    for (const auto& entry : years[year]) {
      const auto shard = store::read_or_set_aside<Shard>(study.folder().shard(entry));
      for (const auto& sentence : shard.sentences) {
        auto& own = drawn.emplace_back(senses::hash_of_words(shard, sentence), std::string{shard.text_of(sentence)});
        for (const auto& word : shard.words_of(sentence)) {
          if (!study.language().function_words.contains(shard.forms[word.form].form)) own.words.push_back(word.span());
        }
        constexpr std::size_t most_words = 40;  // or a few endless sentences would be the whole sample
        own.words.resize(std::min(own.words.size(), most_words));
      }
      keep_drawn(drawn);
    }
    return drawn;
  };
  std::vector<Drawn> all;
  crew.world().on_each([&] { study.language(); });
  crew.gather("Drawing a sample", years.size(), draw, [&](std::size_t /*year*/, std::vector<Drawn> drawn) {
    std::ranges::move(drawn, std::back_inserter(all));
    keep_drawn(all);
  });
  return all;
}

/// Only the first rank has a `maker`.
void encode_examples(Study& study, const ranks::Crew& crew, senses::VectorMaker* maker) {
  struct Example {
    std::string text;
    std::vector<TextSpan> targets;
  };
  const auto portions = crew.from_first([&] {
    std::vector<std::vector<Example>> all;
    if (maker == nullptr) return all;
    for (const auto& portion : maker->portions()) {
      auto& own = all.emplace_back();
      for (const auto& context : portion) own.push_back({std::string{context.text}, context.targets});
    }
    return all;
  });
  if (portions.empty()) return;
  const auto encode = [&](std::size_t job) {
    std::vector<senses::Context> contexts;
    contexts.reserve(portions[job].size());
    for (const auto& [text, targets] : portions[job]) contexts.push_back({text, targets});
    return study.embedder().embed(contexts);
  };
  crew.with_at_most(1)
      .resuming([&] { return hash_of(study.tagger_hash(), study.embedder().encoder().device(), pack(portions)); })
      .gather("Sense vectors", portions.size(), encode,
              [&](std::size_t /*job*/, const auto& vectors) { maker->add(vectors); });
}

void report(const SenseVectors& all, std::size_t lemmas, double seconds) {
  note(fmt::format("Senses: {} of {}, in {}", count_of(all.senses.size(), "vector"), count_of(lemmas, "lemma"),
                   format_duration(seconds)));
  std::uint64_t without_example = 0;
  std::uint64_t with_unmatched = 0;
  for (const auto* senses : {&all.senses, &all.unusable}) {
    for (const auto& sense : *senses) {
      without_example += sense.examples == 0 ? 1 : 0;
      with_unmatched += sense.unmatched.empty() ? 0 : 1;
    }
  }
  if (without_example + with_unmatched == 0) return;
  note(fmt::format("inventory.tsv shows {} without an example, and {} with one in which the word was not found",
                   count_of(without_example, "sense"), with_commas(with_unmatched)));
}

}  // namespace

void make_senses(Study& study, ranks::World& world) {
  const auto folder = study.folder();
  ranks::Crew crew{world, study.threads(), folder.scratch("senses")};
  const Stopwatch clock;
  Plan plan;
  SenseTable table;
  const auto shards_to_sample = crew.from_first([&] {
    plan = store::read<Plan>(folder.plan());
    table = store::read_if_sound<SenseTable>(folder.senses()).value_or(SenseTable{});
    if (table.tagger != study.tagger_hash()) table = {};
    // A calibration on the corpus stays as it is when words or documents are added.
    return !study.inventory().has_semcor() && table.tagger == 0 ? plan.shards : std::vector<ShardEntry>{};
  });
  const auto sample = draw_sentences(study, crew, shards_to_sample);
  std::set<std::string> lemmas;
  std::optional<senses::TableMaker> maker;
  world.on_first([&] {
    if (table.plan == plan.made_from) return;
    for (const auto& reading : plan.readings) lemmas.insert(reading.lemma);
    if (table.tagger == 0 && !study.inventory().has_semcor()) {
      std::vector<senses::Context> contexts;
      contexts.reserve(sample.size());
      for (const auto& sentence : sample) contexts.push_back({sentence.text, sentence.words});
      table.calibration = senses::calibrate(contexts, study.embedder(), study.recipe().standardise);
      table.made_from = hash_of(study.tagger_hash(), table.calibration.mean);
    }
    if (study.inventory().is_empty()) return;
    const bool on_corpus = !study.inventory().has_semcor();
    maker.emplace(lemmas, study.sources(), on_corpus ? table.made_from : study.tagger_hash(), study.encoder_hash(),
                  cache_folder(), on_corpus ? std::optional{table.calibration} : std::nullopt);
  });
  encode_examples(study, crew, maker ? &maker->missing() : nullptr);
  world.on_first([&] {
    if (maker) {
      table = maker->finish();
      report(table.all, lemmas.size(), clock.seconds());
    }
    if (maker || (!study.inventory().is_empty() && !store::keep_if_intact(folder.inventory()))) {
      store::write_inventory(folder.inventory(), table.all);
    }
    if (table.plan == plan.made_from) return;
    table.robust = study.recipe().all_sources ? 1 : 0;  // also without an inventory
    table.tagger = study.tagger_hash();
    table.plan = plan.made_from;
    store::write(folder.senses(), table);
  });
  crew.clear();
}

void prepare(Study& study, ranks::World& world, Rescan when) {
  const auto scanned = scan(study, world, when);
  if (world.is_first()) note(corpus_in_brief(scanned));
  make_senses(study, world);
}

}  // namespace sensedrift::pipeline
