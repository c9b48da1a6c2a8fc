#pragma once

#include "sensedrift/pipeline/study.hpp"

/// What a run will take, from a look at its corpus. docs/slurm.md has the measurements behind it.
namespace sensedrift::pipeline {

struct CorpusSize {
  double words = 0;
  double pieces = 0;  ///< That the encoder will read.
  double uses = 0;
  double targets = 0;
  double share_read = 0;  ///< Of the files' bytes.
};

/// Reads and dates a small corpus whole, and some seconds' worth of a large one. A fault in that is an InputError.
CorpusSize size_up(Study& study);

/// Before the corpus has been dated.
constexpr double usual_epochs = 20;

struct Cost {
  double core_seconds = 0;    ///< That all ranks share.
  double gpu_seconds = 0;     ///< Likewise.
  double serial_seconds = 0;  ///< Of the first rank alone, or of each.
  double rank_bytes = 0;      ///< Of memory,
  double thread_bytes = 0;    ///< and more for each thread.
  double kept_bytes = 0;      ///< On disk,
  double scratch_bytes = 0;   ///< and more while it runs.
};

Cost cost_of_scan(const CorpusSize& size);
/// With `senses` and `induce`.
Cost cost_of_tagging(const CorpusSize& size, Study& study, bool on_gpus);
Cost cost_of_reduce(const CorpusSize& size);
/// With `align`.
Cost cost_of_embed(const CorpusSize& size, const config::Settings& settings);
Cost cost_of_report(const CorpusSize& size);
Cost cost_of_thesauri(const CorpusSize& size);

}  // namespace sensedrift::pipeline
