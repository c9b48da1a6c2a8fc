#include <cmath>
#include <numbers>
#include <numeric>
#include <valarray>

#include "sensedrift/encoder/checkpoint.hpp"
#include "support/tiny_model.hpp"

namespace sensedrift::testing {
namespace {

using Vector = std::valarray<double>;
using Sequence = std::vector<Vector>;

struct PlainBert {
  encoder::Checkpoint file;
  encoder::ModelShape shape;

  [[nodiscard]] Sequence rows(const std::string& name, std::size_t width) const {
    const auto matrix = file.matrix(name, file.rows(name), width);
    Sequence result(matrix.rows, Vector(width));
    for (std::size_t at = 0; at < matrix.values.size(); ++at) result[at / width][at % width] = matrix.values[at];
    return result;
  }

  [[nodiscard]] Sequence linear(Sequence input, const std::string& name) const {
    const auto weights = rows(name + ".weight", input.front().size());
    const auto bias = file.vector(name + ".bias", weights.size());
    for (auto& vector : input) {
      Vector output(weights.size());
      for (std::size_t at = 0; at < weights.size(); ++at) output[at] = Vector{weights[at] * vector}.sum() + bias[at];
      vector = output;
    }
    return input;
  }

  void add_and_normalise(Sequence& hidden, const Sequence& addend, const std::string& name) const {
    const auto scale = file.vector(name + ".LayerNorm.weight", shape.width);
    const auto shift = file.vector(name + ".LayerNorm.bias", shape.width);
    const auto width = static_cast<double>(shape.width);
    for (std::size_t piece = 0; piece < hidden.size(); ++piece) {
      auto& vector = hidden[piece];
      vector += addend[piece];
      vector -= vector.sum() / width;
      vector /= std::sqrt(Vector{vector * vector}.sum() / width + shape.epsilon);
      for (std::size_t at = 0; at < shape.width; ++at) vector[at] = vector[at] * scale[at] + shift[at];
    }
  }

  [[nodiscard]] Sequence attention(const Sequence& hidden, const std::string& name) const {
    const auto queries = linear(hidden, name + ".query");
    const auto keys = linear(hidden, name + ".key");
    const auto values = linear(hidden, name + ".value");
    const auto size = shape.width / shape.heads;
    Sequence output(hidden.size(), Vector(shape.width));
    for (std::size_t head = 0; head < shape.heads; ++head) {
      const std::slice part{head * size, size, 1};
      for (std::size_t query = 0; query < hidden.size(); ++query) {
        Vector mixed(size);
        double total = 0;
        for (std::size_t key = 0; key < hidden.size(); ++key) {
          const double weight = std::exp(Vector{queries[query][part] * keys[key][part]}.sum() / std::sqrt(size));
          mixed += weight * values[key][part];
          total += weight;
        }
        output[query][part] = mixed / total;
      }
    }
    return output;
  }

  /// The sum of the layers' outputs.
  [[nodiscard]] Sequence encode(std::span<const std::int32_t> pieces, encoder::Layers layers) const {
    const auto words = rows("embeddings.word_embeddings.weight", shape.width);
    const auto segment = rows("embeddings.token_type_embeddings.weight", shape.width).front();
    Sequence hidden;
    for (const auto piece : pieces) hidden.emplace_back(words[static_cast<std::size_t>(piece)] + segment);
    add_and_normalise(hidden, rows("embeddings.position_embeddings.weight", shape.width), "embeddings");
    Sequence sum(hidden.size(), Vector(shape.width));
    for (int layer = 1; layer <= layers.last; ++layer) {
      const auto name = "encoder.layer." + std::to_string(layer - 1) + ".";
      add_and_normalise(hidden, linear(attention(hidden, name + "attention.self"), name + "attention.output.dense"),
                        name + "attention.output");
      auto inner = linear(hidden, name + "intermediate.dense");
      for (auto& vector : inner) {
        vector = vector.apply([](double x) { return x * std::erfc(-x / std::numbers::sqrt2) / 2; });
      }
      add_and_normalise(hidden, linear(inner, name + "output.dense"), name + "output");
      for (std::size_t piece = 0; piece < hidden.size() && layer >= layers.first; ++piece) sum[piece] += hidden[piece];
    }
    return sum;
  }
};

}  // namespace

std::vector<float> encode_plainly(const std::filesystem::path& model, const encoder::Batch& batch,
                                  encoder::Layers layers) {
  const PlainBert bert{encoder::Checkpoint{model / "model.safetensors"}, encoder::read_shape(model)};
  Sequence all;
  for (std::size_t sentence = 0; sentence + 1 < batch.starts.size(); ++sentence) {
    const auto first = batch.pieces.begin();
    for (auto& row : bert.encode({first + batch.starts[sentence], first + batch.starts[sentence + 1]}, layers)) {
      all.push_back(std::move(row));
    }
  }
  std::vector<float> vectors;
  for (const auto [begin, end] : batch.targets) {
    const Vector sum = std::accumulate(all.begin() + begin, all.begin() + end, Vector(bert.shape.width));
    for (const double value : sum) {
      vectors.push_back(static_cast<float>(value / (end - begin) / (layers.last - layers.first + 1)));
    }
  }
  return vectors;
}

}  // namespace sensedrift::testing
