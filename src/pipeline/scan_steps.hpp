#pragma once

#include <fstream>
#include <map>
#include <vector>

#include "sensedrift/corpus/files.hpp"
#include "sensedrift/pipeline/study.hpp"
#include "sensedrift/ranks/crew.hpp"
#include "sensedrift/records/catalog.hpp"
#include "sensedrift/records/document.hpp"

/// The steps from a corpus's files to its shards. All ranks share each, and only the first holds the catalog.
///
/// Only the first step is bound to files, and it merely decodes and parses. So one huge file keeps many cores busy.
namespace sensedrift::pipeline {

/// Where a section waits in the scratch folder.
struct SectionPlace {
  std::uint64_t batch = 0;
  std::uint64_t position = 0;
  std::uint64_t checksum = 0;
  std::uint64_t text_hash = 0;
  std::uint64_t key = 0;
  std::uint32_t size = 0;
  std::uint32_t text_size = 0;
  std::uint32_t words = 0;  ///< Roughly.
  std::uint32_t document = 0;
  std::uint32_t rank = 0;  ///< Of its document, in the order of time.
  std::int32_t year = 0;
  bool is_annotated = false;
};

struct NamedSection {
  std::string document;
  Section section;
};

/// For one thread.
class SectionFiles {
 public:
  explicit SectionFiles(const ranks::Crew& crew) : crew_{crew} {}

  NamedSection read(const SectionPlace& place);

 private:
  const ranks::Crew& crew_;
  std::uint64_t batch_ = 0;
  std::ifstream stream_;
};

/// Fills in the catalog's documents, but for their words. What a failed attempt read with the same `settings_hash` is
/// kept.
std::vector<SectionPlace> read_sections(Study& study, ranks::Crew& crew, std::uint64_t settings_hash, Catalog& catalog);

/// For each section, the bytes that an earlier document has.
std::vector<std::vector<TextSpan>> find_repeats(ranks::Crew& crew, const std::vector<SectionPlace>& sections);

/// The user's, and those learned from a sample of the sections. Sorted.
std::vector<std::string> find_compounds(Study& study, ranks::Crew& crew, const std::vector<SectionPlace>& sections);

/// Fills in the rest of the catalog. A shard that is there already is not written again.
void write_shards(Study& study, ranks::Crew& crew, const std::vector<SectionPlace>& sections,
                  const std::vector<std::vector<TextSpan>>& repeats, const Catalog& old, Catalog& catalog);

}  // namespace sensedrift::pipeline
