#include <algorithm>

#include "sensedrift/inventory/inventory.hpp"

namespace sensedrift::inventory {

TextSpan TaggedSentence::append(std::string_view token) {
  if (token == "``" || token == "''") token = "\"";
  if (token == "-LRB-") token = "(";
  if (token == "-RRB-") token = ")";
  if (!text.empty() && token != "n't") text += ' ';
  const auto begin = static_cast<std::uint32_t>(text.size());
  std::ranges::replace_copy(token, std::back_inserter(text), '_', ' ');
  return {begin, static_cast<std::uint32_t>(text.size())};
}

}  // namespace sensedrift::inventory
