#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sensedrift {

/// The few of `words` that are fewest edits from `word`. In a tie the earlier one wins.
std::vector<std::string> spelled_like(std::string_view word, std::span<const std::string_view> words);

}  // namespace sensedrift
