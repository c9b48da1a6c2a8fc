#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sensedrift/config/options.hpp"
#include "sensedrift/io/dates.hpp"

namespace sensedrift::config {

// Each in the order in which its option lists the choices.
enum class Format : std::uint8_t {
  automatic,
  text,
  coha,
  ccoha,
  xml,
  conllu,
  vertical,
  word_tag,
  json,
  table,
  semeval,
  ngrams
};
enum class YearFrom : std::uint8_t { automatic, first, last, folder };
enum class Method : std::uint8_t { robust, paper };
enum class Induce : std::uint8_t { automatic, all, thesaurus, none };
enum class Precision : std::uint8_t { automatic, fp32, bf16, fp16, int8, fp8 };
enum class Device : std::uint8_t { automatic, cpu, cuda };
enum class Vectors : std::uint8_t { skipgram, cbow, cooccurrence, thesaurus, none };
enum class MapChoice : std::uint8_t { automatic, orthogonal, affine, none };

std::string_view name_of(Precision precision);

/// The options as typed values. options.cpp says what each means.
struct Settings {
  explicit Settings(const Values& given);

  Values values;
  std::filesystem::path corpus;
  std::filesystem::path out;
  std::vector<std::string> words;
  int max_words;
  std::optional<int> min_uses;
  std::optional<int> max_uses;
  Format format;
  std::string encoding;
  std::filesystem::path metadata;
  std::string text_column;
  std::string date_column;
  std::string id_column;
  std::string token_columns;
  YearFrom year_from;
  io::DateOrder date_order;
  bool skip_undated;
  bool keep_repeats;
  std::string language;
  std::filesystem::path spellings;
  std::filesystem::path lemmas;
  std::filesystem::path compounds;
  std::string model;                     ///< Empty for the language's,
  std::vector<std::string> inventories;  ///< and so is this.
  std::filesystem::path corrections;
  Method method;
  Induce induce;
  std::string sample_model;  ///< Empty for none.
  std::optional<int> layers;
  Precision precision;
  Device device;
  std::optional<int> threads;
  int save_every;
  int hang_after;
  bool requeues;
  int epoch_years;
  std::optional<int> epoch_months;
  std::vector<Period> periods;  ///< By time. They do not overlap.
  bool fine_senses;
  std::filesystem::path groups;
  std::filesystem::path checked;
  std::string where;  ///< Empty for none,
  std::string split;  ///< and so is this.
  std::string control;
  double min_confidence;
  double false_discovery_rate;
  std::string reference;
  std::string focus;
  Vectors vectors;
  bool on_lemmas;
  bool on_senses;
  int dimensions;
  int window;
  int negatives;
  int passes;
  int min_count;
  int vocabulary;
  double subsample;
  int seed;
  int seeds;
  bool starts_from_previous;
  int ngram_words;
  std::filesystem::path spaces;
  MapChoice map;
  std::filesystem::path anchors;
  std::optional<int> clusters;
  std::filesystem::path counts;

  [[nodiscard]] bool has_spaces() const { return vectors != Vectors::none || !spaces.empty(); }
};

}  // namespace sensedrift::config
