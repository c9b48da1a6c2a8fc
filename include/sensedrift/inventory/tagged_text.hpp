#pragma once

#include <filesystem>
#include <vector>

#include "sensedrift/inventory/inventory.hpp"

namespace sensedrift::inventory {

/// One of SemCor's files. Besides the words with a sense, it has function words and each word of a name.
std::vector<TaggedSentence> read_semcor(const std::filesystem::path& file);

/// A test set in the layout of Raganato et al. 2017. Its words are the instances, with the key's answers.
std::vector<TaggedSentence> read_test_set(const std::filesystem::path& data, const std::filesystem::path& key);

}  // namespace sensedrift::inventory
