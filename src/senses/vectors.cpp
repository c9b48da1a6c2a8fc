#include "sensedrift/senses/vectors.hpp"

#include <algorithm>
#include <deque>

#include "sensedrift/base/hash.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/maths/statistics.hpp"
#include "sensedrift/senses/calibration.hpp"
#include "sensedrift/senses/examples.hpp"

namespace sensedrift::senses {
namespace {

struct Sum {
  Sense sense;
  std::size_t lemma = 0;
  std::size_t tagged_uses = 0;
  std::vector<float> vector;
};

/// The sentences to encode, and for each of their targets the sum that it goes to.
struct Work {
  std::vector<Sum> sums;
  std::deque<std::string> texts;
  std::vector<Context> contexts;
  std::vector<std::size_t> owners;
};

void add_dictionary(Work& work, std::span<const std::string> lemmas, const Sources& sources) {
  ExampleMaker maker{sources.lemmatizer};
  for (std::size_t lemma = 0; lemma < lemmas.size(); ++lemma) {
    for (auto& entry : sources.inventory.entries(lemmas[lemma])) {
      for (auto& example : maker.examples(entry, sources.recipe)) {
        work.contexts.push_back({work.texts.emplace_back(std::move(example.text)), {example.span}});
        work.owners.push_back(work.sums.size());
      }
      work.sums.push_back({std::move(entry.sense), lemma, 0, {}});
    }
  }
}

/// Every sense takes its uses from the sentences in one order, so that few sentences serve many senses.
void add_tagged_text(Work& work, const std::vector<inventory::TaggedSentence>& sentences, std::size_t most_uses) {
  StringMap<std::size_t> by_key;
  for (std::size_t sum = 0; sum < work.sums.size(); ++sum) by_key[work.sums[sum].sense.key] = sum;
  const auto hash = [&](std::size_t index) { return hash_of(sentences[index].text); };
  for (const auto index : order_by_hash(sentences.size(), hash)) {
    Context context{sentences[index].text, {}};
    for (const auto& word : sentences[index].words) {
      for (const auto& key : word.keys) {
        const auto owner = by_key.find(key);
        if (owner == by_key.end() || work.sums[owner->second].tagged_uses++ >= most_uses) continue;
        context.targets.push_back(word.span);
        work.owners.push_back(owner->second);
      }
    }
    if (!context.targets.empty()) work.contexts.push_back(std::move(context));
  }
}

/// In waves, which bounds the memory. The sums are added in order, which makes them the same on any threads.
void encode(Work& work, const Sources& sources, const Calibration& calibration) {
  const auto wave = 1000 * static_cast<std::size_t>(sources.embedder.threads());
  std::uint64_t bytes = 0;
  for (const auto& context : work.contexts) bytes += context.text.size();
  Progress progress{"Sense vectors", bytes};
  auto owner = work.owners.begin();
  for (std::size_t first = 0; first < work.contexts.size(); first += wave) {
    const auto contexts = std::span{work.contexts}.subspan(first, std::min(wave, work.contexts.size() - first));
    for (const auto& raw : sources.embedder.embed({contexts.begin(), contexts.end()})) {
      auto& sum = work.sums[*owner++].vector;
      if (raw.empty()) continue;
      const auto vector = standardised(raw, calibration);
      sum.resize(vector.size());
      std::ranges::transform(sum, vector, sum.begin(), std::plus{});
    }
    for (const auto& context : contexts) progress.advance(context.text.size());
  }
}

}  // namespace

std::vector<SenseVectors> make_vectors(std::span<const std::string> lemmas, const Sources& sources,
                                       const std::vector<inventory::TaggedSentence>& tagged_text,
                                       const Calibration& calibration) {
  Work work;
  add_dictionary(work, lemmas, sources);
  add_tagged_text(work, tagged_text, sources.recipe.most_tagged_uses);
  encode(work, sources, calibration);

  std::vector<SenseVectors> by_lemma(lemmas.size());
  for (auto& sum : work.sums) {
    auto vector = std::move(sum.vector);
    if (vector.empty()) continue;
    maths::normalise(vector);
    auto& [senses, vectors] = by_lemma[sum.lemma];
    senses.push_back(std::move(sum.sense));
    vectors.insert(vectors.end(), vector.begin(), vector.end());
  }
  return by_lemma;
}

}  // namespace sensedrift::senses
