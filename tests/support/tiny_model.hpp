#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "sensedrift/encoder/encoder.hpp"

namespace sensedrift::testing {

/// A BERT of three narrow layers with seeded random weights, whose pieces are letters and a few words.
/// It means nothing, and is thousands of times cheaper than a real one.
std::filesystem::path write_tiny_model(const std::filesystem::path& folder);

constexpr std::size_t tiny_width = 64;

/// Sentences of these lengths, with seeded pieces and targets.
encoder::Batch random_batch(const std::vector<int>& lengths, unsigned seed);

/// BERT as its paper gives it, in plain loops and doubles, for the tiny model.
std::vector<float> encode_plainly(const std::filesystem::path& model, const encoder::Batch& batch,
                                  encoder::Layers layers);

/// The lowest cosine between rows of the same number.
double lowest_cosine(std::span<const float> first, std::span<const float> second, std::size_t width);

}  // namespace sensedrift::testing
