#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "sensedrift/records/sense.hpp"
#include "sensedrift/senses/vectors.hpp"

namespace sensedrift::senses {

/// Makes the calibration and the vectors of some lemmas. What the cache has is taken from there, and the rest is kept
/// there.
class TableMaker {
 public:
  /// `made_from` must tell the sources apart from any others, but for their corrections, and `of_encoder` their
  /// embedder. Without a calibration `from_corpus`, it is learned from the inventory.
  TableMaker(const std::set<std::string>& lemmas, Sources sources, std::uint64_t made_from, std::uint64_t of_encoder,
             const std::filesystem::path& cache, std::optional<Calibration> from_corpus = {});

  /// It has to be given its vectors before `finish`.
  VectorMaker& missing() { return *vectors_; }
  SenseTable finish();

  /// Both, on this rank alone.
  SenseTable encode_and_finish();

 private:
  [[nodiscard]] std::filesystem::path file_of(const std::string& lemma) const;
  Calibration learn_calibration(std::uint64_t of_encoder);
  template <class Record>
  void keep(const std::filesystem::path& file, const Record& record);

  Sources sources_;
  std::uint64_t made_from_;
  std::filesystem::path cache_;
  bool is_cache_writable_ = true;
  std::map<std::string, SenseVectors> found_;
  std::vector<std::string> missing_;
  std::vector<inventory::TaggedSentence> tagged_text_;
  Calibration calibration_;
  std::unique_ptr<VectorMaker> vectors_;
};

}  // namespace sensedrift::senses
