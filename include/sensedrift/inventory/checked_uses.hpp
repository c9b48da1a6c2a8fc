#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sensedrift/base/error.hpp"

namespace sensedrift::inventory {

/// A row of a table that `uses` printed, in which someone has filled in the right sense.
struct CheckedUse {
  std::string word;
  std::string document;
  std::uint64_t offset = 0;
  std::string sentence;            ///< With the word in [[brackets]].
  std::string tagged;              ///< The sense that the table shows.
  std::vector<std::string> right;  ///< Any of these will do: keys, or `other`, `name`, `function`, `expression`.
  std::string place;               ///< Its file and line.
};

/// Rows whose right sense is empty are left out. "ok" stands for the sense that the table shows.
std::vector<CheckedUse> read_checked_uses(const std::filesystem::path& file);

InputError unknown_sense(const CheckedUse& use, const std::string& key);

/// Of what they add to the examples of this lemma. 0 if nothing.
std::uint64_t hash_of_examples(std::span<const CheckedUse> uses, std::string_view lemma);

}  // namespace sensedrift::inventory
