#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "inventory/wordnet.hpp"
#include "sensedrift/inventory/tagged_text.hpp"

namespace sensedrift::inventory {

/// What a reader finds. Lemmas and forms are as they are written.
struct Dictionary {
  std::vector<Entry> entries;
  std::vector<IrregularForm> forms;
};

/// The English WordNet 3.0, whose glosses the wordnets of other languages borrow.
using EnglishWordNet = std::function<const WordNet&()>;

/// The files may refer to each other.
Dictionary read_lmf(std::span<const std::filesystem::path> files, const EnglishWordNet& english);

/// The Open Multilingual Wordnet's tab files.
Dictionary read_omw(const std::filesystem::path& file, const WordNet& english);

/// The entries of one language.
Dictionary read_wiktextract(const std::filesystem::path& file, const std::string& language);

/// A user's table or workbook.
Dictionary read_sense_table(const std::filesystem::path& file);

}  // namespace sensedrift::inventory
