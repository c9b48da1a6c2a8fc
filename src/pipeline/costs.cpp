#include "sensedrift/pipeline/costs.hpp"

#include <algorithm>
#include <cmath>

#include "sensedrift/records/plan.hpp"

// Times are for a core between Zen 3 and Zen 5. That of a GPU is assumed for an H100, and not measured.
namespace sensedrift::pipeline {
namespace {

double sampled(const CorpusSize& size) { return std::min(size.uses, size.targets * sampled_uses); }

}  // namespace

Cost cost_of_scan(const CorpusSize& size) {
  return {.core_seconds = size.words / 0.7e6,
          .serial_seconds = 10 + size.words / 20e6,
          .rank_bytes = 1e9 + 0.3 * size.words,
          .thread_bytes = 100e6,
          .kept_bytes = 7 * size.words,
          .scratch_bytes = 12 * size.words};
}

Cost cost_of_tagging(const CorpusSize& size, Study& study, bool on_gpus) {
  constexpr double pieces_for_a_target = 600;  // the examples of its senses
  const auto shape = encoder::read_shape(study.model());
  const auto width = static_cast<double>(shape.width);
  const double weights = study.recipe().layers.last * width * (4 * width + 2 * static_cast<double>(shape.inner_width));
  const double pieces = size.pieces + size.targets * pieces_for_a_target;
  const double passes = pieces * weights / 71e6;  // in pieces of BERT-base with ten layers
  const auto precision = study.settings().precision;
  const double slowness = precision == config::Precision::fp32 ? 4 : precision == config::Precision::bf16 ? 2 : 1;
  return {.core_seconds = pieces / 0.4e6 + sampled(size) / 20e3 + (on_gpus ? 0 : slowness * passes / 3000),
          .gpu_seconds = on_gpus ? slowness * passes / 2.5e6 : 0,
          .serial_seconds = 60,
          .rank_bytes = (on_gpus ? 5e9 : 1.5e9) + 6 * weights,
          .thread_bytes = 150e6,
          .kept_bytes = 70 * size.uses + width * sampled(size),
          .scratch_bytes = (width + 300) * sampled(size)};
}

Cost cost_of_reduce(const CorpusSize& size) {
  constexpr double share_of_commonest = 0.01;
  return {.core_seconds = size.uses / 0.25e6,
          .serial_seconds = 10 + size.uses / 1.5e6,
          .rank_bytes = 1.5e9 + 250 * std::max(share_of_commonest, 1 / size.targets) * size.uses,
          .thread_bytes = 100e6,
          .kept_bytes = 10 * size.uses,
          .scratch_bytes = 150 * size.uses};
}

Cost cost_of_embed(const CorpusSize& size, const config::Settings& settings) {
  const double readings = 2.0 * settings.passes * settings.seeds * size.words * settings.dimensions / 300;
  const double space = 4.0 * settings.dimensions * std::min<double>(settings.vocabulary, 5 * std::sqrt(size.words));
  // An epoch takes up to eight threads, and the largest may have a tenth of the text.
  return {.core_seconds = readings / 0.5e6,
          .serial_seconds = 60 + readings / 0.5e6 / 80,
          .rank_bytes = 2e9 + 9 * space,
          .thread_bytes = 9 * space / 8,
          .kept_bytes = 1.25 * usual_epochs * space,
          .scratch_bytes = 4 * size.words + 6 * usual_epochs * space};
}

Cost cost_of_report(const CorpusSize& size) {
  const double sentences = std::min(size.uses, 600 * size.targets);
  return {.serial_seconds = 20 + size.words / 3e6,
          .rank_bytes = 1e9 + 500 * sentences,
          .thread_bytes = 100e6,
          .kept_bytes = 50e3 * size.targets + 300 * sentences};
}

Cost cost_of_thesauri(const CorpusSize& size) {
  return {.core_seconds = size.words / 0.1e6,
          .serial_seconds = 60,
          .rank_bytes = 2e9,
          .thread_bytes = 1e9,
          .kept_bytes = 7 * size.words,
          .scratch_bytes = 10 * size.words};
}

}  // namespace sensedrift::pipeline
