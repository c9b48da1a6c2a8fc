#pragma once

#include <span>
#include <vector>

#include "sensedrift/inventory/tagged_text.hpp"
#include "sensedrift/records/block.hpp"
#include "sensedrift/records/sense.hpp"
#include "sensedrift/senses/embedder.hpp"

namespace sensedrift::senses {

/// Learns from a sample of the sentences, chosen by hash. It gets a probe if some of their words are function words.
Calibration calibrate(const std::vector<inventory::TaggedSentence>& sentences, const Embedder& embedder,
                      bool standardise);

/// Learns from the targets of these sentences, and gets no probe.
Calibration calibrate(const std::vector<Context>& contexts, const Embedder& embedder, bool standardise);

/// Standardised, and of length 1.
std::vector<float> direction(std::span<const float> vector, const Calibration& calibration);

}  // namespace sensedrift::senses
