#pragma once

#include <span>
#include <string>

#include "sensedrift/spaces/epoch_text.hpp"
#include "sensedrift/spaces/vectors.hpp"

namespace sensedrift::spaces {

/// For each word of the text, how often each of `contexts` stands within `window` words of it in a sentence.
Vectors count_cooccurrences(const EpochText& text, std::span<const Passage> passages,
                            std::span<const std::string> contexts, int window);

}  // namespace sensedrift::spaces
