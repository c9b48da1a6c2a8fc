#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sensedrift/config/settings.hpp"
#include "sensedrift/corpus/files.hpp"
#include "sensedrift/records/catalog.hpp"
#include "sensedrift/text/segmenter.hpp"

namespace sensedrift::corpus {

struct Handlers {
  /// The document's count of words is not final yet.
  std::function<void(const Document&, const text::SentenceView&)> sentence;
  std::function<void(std::uint64_t bytes)> progress;  ///< Of the files as they are stored. May be empty.
};

/// Streams every sentence of `settings.corpus`, in the order of its files. Notes what it leaves out.
/// A corpus without text is an InputError.
std::vector<Document> read_corpus(const std::vector<CorpusFile>& files, const config::Settings& settings,
                                  const text::Lemmatizer& words, const Handlers& handlers);

}  // namespace sensedrift::corpus
