#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sensedrift/config/options.hpp"

namespace sensedrift::config {

// Each in the order in which its option lists the choices.
enum class Format : std::uint8_t { automatic, text, coha };
enum class YearFrom : std::uint8_t { automatic, first, last, folder };
enum class Method : std::uint8_t { robust, paper };
enum class Precision : std::uint8_t { automatic, fp32, bf16, fp16, int8 };
enum class Device : std::uint8_t { automatic, cpu, cuda };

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
  Format format;
  std::string encoding;
  YearFrom year_from;
  std::string language;
  std::string model;
  std::filesystem::path inventory;
  Method method;
  Precision precision;
  Device device;
  std::optional<int> threads;
  int save_every;
  int epoch_years;
  std::optional<int> reference;
  std::optional<int> focus;
  std::filesystem::path counts;
};

}  // namespace sensedrift::config
