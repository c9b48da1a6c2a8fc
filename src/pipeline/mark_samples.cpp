#include <algorithm>

#include "induce_steps.hpp"
#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/store/records.hpp"

namespace sensedrift::pipeline {
namespace {

constexpr auto not_planned = store::PlannedBlock::not_planned;

/// Without vectors. The sampled uses stand for the others, and those that are counted apart stay as they are.
Block sample_of(const store::PlannedBlock& planned) {
  auto block = store::read_or_set_aside<Block>(planned.file);
  Block sample{std::move(block.coverage)};
  std::ranges::copy_if(block.uses, std::back_inserter(sample.uses), [](const Use& use) { return is_apart(use.pos); });
  for (const auto& own : block.samples) {
    const auto& use = block.uses.at(own.use);
    if (is_apart(use.pos) || planned.shards.at(use.shard) == not_planned) continue;
    sample.samples.push_back({static_cast<std::uint32_t>(sample.uses.size())});
    sample.uses.emplace_back(use).weight /= own.rate;
  }
  std::ranges::fill(sample.coverage.counts, 0);
  for (const auto& use : sample.uses) ++sample.coverage.counts.at(use.target);
  return sample;
}

Block marked_block(Study& study, const Plan& plan, const store::PlannedBlock& planned) {
  auto block = sample_of(planned);
  std::vector<std::string> sentences;
  std::vector<senses::Context> contexts;
  Shard shard;
  for (const auto& sample : block.samples) {
    const auto& use = block.uses[sample.use];
    const auto& entry = plan.shards[planned.shards[use.shard]];
    if (shard.id != entry.id) shard = store::read_or_set_aside<Shard>(study.folder().shard(entry));
    sentences.emplace_back(shard.text_of(shard.sentence_of(use.word)));
    contexts.push_back({{}, {shard.stretch(use.word, use.words).span()}, true});
  }
  for (std::size_t row = 0; row < contexts.size(); ++row) contexts[row].text = sentences[row];
  const auto& embedder = study.sample_embedder();
  const std::vector<float> zeros(embedder.width(), 0), ones(embedder.width(), 1);
  const encoder::Gauge unchanged{zeros, ones};
  block.vectors.resize(block.samples.size() * embedder.width());
  embedder.for_each_batch({&contexts, 1}, [&](const encoder::Batch& batch, auto places) {
    encoder::Questions questions;
    for (std::size_t row = 0; row < places.size(); ++row) questions.add({}, true);
    const auto measures = encoder::measure(embedder.encoder().encode(batch), questions, unchanged);
    for (std::size_t row = 0; const auto& place : places) {
      const auto measure = measures.of(row++, questions);
      block.samples[place.target].scale = measure.step;
      std::ranges::copy(measure.vector, &block.vectors[place.target * embedder.width()]);
    }
  });
  block.coverage.device = embedder.encoder().device();
  return block;
}

}  // namespace

std::uint64_t mark_samples(Study& study, ranks::World& world, const Tagged& tagged) {
  if (study.settings().sample_model.empty()) return 0;
  const auto samples =
      ranks::from_first(world, [&] { return hash_of(tagged.table.made_from, study.sample_model_hash()); });
  const auto marked = marked_blocks(study.folder(), tagged.survey, samples).blocks;
  const auto missing = ranks::from_first(world, [&] {
    std::vector<std::size_t> numbers;
    for (std::size_t number = 0; number < marked.size(); ++number) {
      if (!store::read_if_sound<Coverage>(marked[number].file)) numbers.push_back(number);
    }
    return numbers;
  });
  Progress progress{"Reading the sample", missing.size()};
  const auto work = [&](std::size_t job) {
    auto block = marked_block(study, tagged.plan, tagged.survey.blocks[missing[job]]);
    block.coverage.made_from = samples;
    store::write(marked[missing[job]].file, block);
  };
  world.share_out(missing.size(), work, [&](std::size_t /*job*/) { progress.advance(); });
  return samples;
}

}  // namespace sensedrift::pipeline
