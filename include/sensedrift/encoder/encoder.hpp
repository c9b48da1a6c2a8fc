#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sensedrift/config/settings.hpp"
#include "sensedrift/encoder/measures.hpp"

namespace sensedrift::encoder {

/// Pieces of a batch, which are the rows of its matrices.
struct RowSpan {
  std::int32_t begin = 0;
  std::int32_t end = 0;
};

/// Sentences packed end to end, with no padding.
struct Batch {
  std::vector<std::int32_t> pieces;
  std::vector<std::int32_t> starts{0};  ///< Of each sentence, and then the end of the last.
  std::vector<RowSpan> targets;         ///< None is empty, and every sentence has one.
};

/// The layers whose outputs are averaged, counted from 1. Later ones are not even loaded.
struct Layers {
  int first = 1;
  int last = 1;
};

/// From config.json.
struct ModelShape {
  std::size_t layers = 0;
  std::size_t width = 0;
  std::size_t heads = 0;
  std::size_t inner_width = 0;
  std::size_t positions = 0;
  std::size_t vocabulary = 0;
  float epsilon = 0;
  std::size_t unused_positions = 0;  ///< Rows of the table that come before the `positions`.
};

/// Refuses any model but BERT, RoBERTa and XLM-R, by name.
ModelShape read_shape(const std::filesystem::path& model);

class Encoder {
 public:
  Encoder() = default;
  virtual ~Encoder() = default;
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;

  /// For each target, the mean of its pieces over the layers. Safe to call from many threads at once.
  [[nodiscard]] virtual std::vector<float> encode(const Batch& batch) const = 0;

  using Measurer = std::function<Measures(const Batch&, const Questions&)>;

  /// What it returns encodes a batch and measures its vectors. It must not outlive the encoder.
  [[nodiscard]] virtual Measurer measurer(Gauge gauge) const {
    return [this, gauge = std::move(gauge)](const Batch& batch, const Questions& questions) {
      return measure(encode(batch), questions, gauge);
    };
  }

  /// Otherwise a thread that encodes only waits, and the last bits of a vector depend on its batch.
  [[nodiscard]] virtual bool is_on_host() const = 0;

  /// The most pieces that a batch may have.
  [[nodiscard]] virtual std::size_t batch_pieces() const = 0;

  /// Such as "cpu int8" or "cuda fp16": all that the vectors depend on besides the model.
  [[nodiscard]] virtual std::string device() const = 0;
};

struct Request {
  std::filesystem::path model;
  Layers layers;
  config::Device device = config::Device::automatic;
  config::Precision precision = config::Precision::automatic;
  int threads = 1;     ///< For loading.
  int local_rank = 0;  ///< Ranks of a host take its GPUs in turn.
  Batch sample;        ///< Some ordinary text, on which 8-bit arithmetic is tuned and tried. It may be empty.
};

std::unique_ptr<Encoder> load(const Request& request);

using Loader = std::function<std::unique_ptr<Encoder>(const Request&)>;

}  // namespace sensedrift::encoder
