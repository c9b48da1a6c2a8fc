#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "sensedrift/corpus/files.hpp"

/// The files of Google Books n-grams, in the layouts of 2009, 2012 and 2020.
namespace sensedrift::corpus {

constexpr std::size_t longest_ngram = 5;

struct YearCount {
  std::int32_t year = 0;
  std::uint64_t count = 0;
};

bool looks_like_ngrams(std::string_view start);

/// By the first file that may have any. It does not search archives other than Google's own.
bool are_ngrams(std::span<const CorpusFile> files);

/// The words are without punctuation and the marks of a sentence's ends, and there are at least two.
using VisitNgram =
    std::function<void(std::string_view ngram, std::span<const std::string_view> words, std::span<const YearCount>)>;

/// An n-gram with a part of speech repeats one without, and is passed over.
void read_ngrams(const CorpusFile& file, const VisitNgram& visit);

}  // namespace sensedrift::corpus
