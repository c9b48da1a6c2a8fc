#include "sensedrift/senses/tagger.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "sensedrift/base/hash.hpp"
#include "sensedrift/senses/calibration.hpp"
#include "sensedrift/senses/judge.hpp"

namespace sensedrift::senses {
namespace {

void record_candidates(Use& use, const Judgement& judgement, std::span<const Sense> senses) {
  use.pos = judgement.pos;
  use.candidates.fill(no_sense);
  for (std::size_t place = 0; place < std::min(most_candidates, judgement.candidates.size()); ++place) {
    const auto& candidate = judgement.candidates[place];
    use.candidates.at(place) = static_cast<std::uint16_t>(candidate.sense - senses.data());
    use.similarities.at(place) = static_cast<std::int16_t>(std::lround(candidate.similarity / similarity_unit));
  }
}

}  // namespace

/// A word that may be a use of a target.
struct Tagger::Find {
  const Sentence* sentence = nullptr;
  const Readings* readings = nullptr;
  Use use;
  bool is_use = false;
  Sample sample;
  std::vector<std::int8_t> vector;  ///< Empty unless it is sampled.
};

Tagger::Tagger(const Plan& plan, const SenseTable& table, const Language& language, const Embedder& embedder)
    : plan_{plan}, table_{table}, language_{language}, embedder_{embedder} {
  for (const auto& [form, lemma, pos, frequency] : plan.readings) {
    forms_[form].push_back({lemma, pos, frequency});
  }
}

std::vector<Context> Tagger::look_for(const Shard& shard, const StringMap<std::uint32_t>& targets,
                                      std::vector<Find>& finds) const {
  std::vector<const Readings*> wanted;
  for (const auto& entry : shard.forms) {
    const auto form = forms_.find(entry.form);
    const auto is_target = [&](const Reading& reading) { return targets.contains(reading.lemma); };
    wanted.push_back(form != forms_.end() && std::ranges::any_of(form->second, is_target) ? &form->second : nullptr);
  }
  std::vector<Context> contexts;
  for (const auto& sentence : shard.sentences) {
    Context context{shard.text_of(sentence), {}};
    for (auto index = sentence.first_word; index < sentence.first_word + sentence.words; ++index) {
      const auto& word = shard.words[index];
      if (wanted[word.form] == nullptr) continue;
      context.targets.push_back(word.span());
      auto& find = finds.emplace_back(&sentence, wanted[word.form]);
      find.use = {
          .document = sentence.document, .word = index, .offset = sentence.offset + word.offset, .length = word.length};
    }
    if (!context.targets.empty()) contexts.push_back(std::move(context));
  }
  return contexts;
}

void Tagger::sample(Find& find, const Shard& shard, std::uint32_t planned_target, std::span<const float> vector) const {
  const auto year = static_cast<std::size_t>(std::ranges::lower_bound(plan_.years, shard.year) - plan_.years.begin());
  const float rate = plan_.sample_rates[planned_target * plan_.years.size() + year];
  // By the text alone, so that the same uses are kept however the corpus is packed or named.
  const auto hash = hash_of(shard.text_of(*find.sentence), shard.words[find.use.word].begin);
  if (std::ldexp(static_cast<double>(hash >> 11U), -53) >= rate) return;

  const auto standard = standardised(vector, table_.calibration);
  const auto [low, high] = std::ranges::minmax(standard);
  const float scale = std::max({-low, high, 1e-30F}) / 127;
  find.sample = {.rate = rate, .scale = scale};
  for (const float value : standard) find.vector.push_back(static_cast<std::int8_t>(std::lround(value / scale)));
}

Block Tagger::tag(std::span<const Shard> shards, std::span<const std::uint32_t> targets) const {
  Block block;
  auto& coverage = block.coverage;
  coverage = {table_.made_from, embedder_.encoder().device(), {}, {}, std::vector<std::uint32_t>(targets.size())};
  StringMap<std::uint32_t> numbers;
  for (const auto target : targets) {
    numbers[plan_.targets[target]] = static_cast<std::uint32_t>(coverage.targets.size());
    coverage.targets.push_back(plan_.targets[target]);
  }
  std::vector<std::vector<Find>> finds(shards.size());
  std::vector<std::vector<Context>> contexts;
  for (std::size_t shard = 0; shard < shards.size(); ++shard) {
    coverage.shards.push_back(shards[shard].id);
    contexts.push_back(look_for(shards[shard], numbers, finds[shard]));
  }

  embedder_.embed(contexts, [&](std::size_t group, std::size_t index, std::span<const float> vector) {
    const auto& shard = shards[group];
    auto& find = finds[group][index];
    const auto& word = shard.words[find.use.word];
    const auto written = word.span().in(shard.text_of(*find.sentence));
    const auto judgement =
        judge(vector, occurrence_of(written, shard.forms[word.form].form, *find.readings, language_), table_);
    const auto number = numbers.find(judgement.lemma);
    if (number == numbers.end()) return;  // a rival, such as "see" for "saw"
    find.is_use = true;
    find.use.shard = static_cast<std::uint32_t>(group);
    find.use.target = number->second;
    record_candidates(find.use, judgement, table_.senses_of(judgement.lemma));
    sample(find, shard, targets[number->second], vector);
  });

  for (auto& some : finds) {
    for (auto& find : some) {
      if (!find.is_use) continue;
      find.sample.use = static_cast<std::uint32_t>(block.uses.size());
      if (!find.vector.empty()) block.samples.push_back(find.sample);
      block.vectors.insert(block.vectors.end(), find.vector.begin(), find.vector.end());
      block.uses.push_back(find.use);
      ++coverage.counts[find.use.target];
    }
  }
  return block;
}

}  // namespace sensedrift::senses
