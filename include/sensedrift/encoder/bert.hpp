#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sensedrift/base/parallel.hpp"
#include "sensedrift/base/pool.hpp"
#include "sensedrift/encoder/checkpoint.hpp"
#include "sensedrift/encoder/encoder.hpp"
#include "sensedrift/encoder/target_rows.hpp"

namespace sensedrift::encoder {

constexpr std::size_t inputs_per_layer = 4;

/// The linear layers' inputs are numbered in the order in which they are made. Queries, keys and values share one.
inline std::vector<std::size_t> input_widths(const ModelShape& shape, Layers layers) {
  std::vector<std::size_t> widths(inputs_per_layer * static_cast<std::size_t>(layers.last) + 1, shape.width);
  for (auto input = inputs_per_layer - 1; input < widths.size(); input += inputs_per_layer) {
    widths[input] = shape.inner_width;
  }
  return widths;
}

/// BERT and RoBERTa, for every device. A `Backend` turns weights into its own `Vocabulary`, `Table`, `Linear` and
/// `Norm`, and has a `Pass` with the kernels, which work on `Rows`: one vector for each piece of a batch.
template <class Backend>
class Bert final : public Encoder {
 public:
  Bert(Backend backend, const Request& request)
      : backend_{std::move(backend)},
        shape_{read_shape(request.model)},
        pooled_{request.layers},
        layers_(static_cast<std::size_t>(pooled_.last)),
        workspaces_{Backend::most_passes, [this] { return std::make_unique<Workspace>(backend_, shape_); }} {
    const Checkpoint file{request.model / "model.safetensors"};
    parallel_for(layers_.size() + 1, request.threads, [&](std::size_t part) {
      if (part == 0) {
        load_embeddings(file);
      } else {
        layers_[part - 1] = load_layer(file, part - 1);
      }
    });
  }

  [[nodiscard]] std::vector<float> encode(const Batch& batch) const override {
    const TargetRows targets{batch, pooled_};
    return targets.average(run(batch, targets)->pass.sums());
  }

  [[nodiscard]] Measurer measurer(Gauge gauge) const override {
    if constexpr (Backend::is_host) {
      return Encoder::measurer(std::move(gauge));
    } else {
      return [this, own = backend_.gauge(std::move(gauge))](const Batch& batch, const Questions& questions) {
        const TargetRows targets{batch, pooled_};
        return run(batch, targets)->pass.measure(targets, questions, own);
      };
    }
  }

  [[nodiscard]] bool is_on_host() const override { return Backend::is_host; }
  [[nodiscard]] std::size_t batch_pieces() const override { return Backend::batch_pieces; }
  [[nodiscard]] std::string device() const override { return backend_.name(); }

 private:
  struct Layer {
    Backend::Linear query, key, value, attention_output, expansion, output;
    Backend::Norm attention_norm, output_norm;
  };

  struct Workspace {
    Workspace(const Backend& backend, const ModelShape& shape) : pass{backend, shape} {}
    Backend::Pass pass;
    Backend::Rows hidden, queries, keys, values, attended, expanded;
  };

  /// The workspace that it returns has the sums of the targets' rows.
  [[nodiscard]] Pool<Workspace>::Loan run(const Batch& batch, const TargetRows& targets) const {
    auto workspace = workspaces_.borrow();
    auto& [pass, hidden, queries, keys, values, attended, expanded] = *workspace;
    pass.start(batch, targets);

    pass.embed(words_, positions_, embedding_norm_, hidden);
    int number = 0;
    for (const auto& layer : layers_) {
      ++number;
      pass.project(hidden, layer.key, keys);
      pass.project(hidden, layer.value, values);
      if (number == pooled_.last) pass.keep_targets(hidden);
      pass.project(hidden, layer.query, queries);
      pass.attend(queries, keys, values, attended);
      pass.project_add_normalise(attended, layer.attention_output, layer.attention_norm, hidden);
      pass.project_gelu(hidden, layer.expansion, expanded);
      pass.project_add_normalise(expanded, layer.output, layer.output_norm, hidden);
      if (number >= pooled_.first) pass.add_targets_to_sums(hidden);
    }
    return workspace;
  }

  [[nodiscard]] Backend::Norm load_norm(const Checkpoint& file, const std::string& name) const {
    return backend_.norm(file.vector(name + ".LayerNorm.weight", shape_.width),
                         file.vector(name + ".LayerNorm.bias", shape_.width));
  }

  void load_embeddings(const Checkpoint& file) {
    const auto width = shape_.width;
    auto positions =
        file.matrix("embeddings.position_embeddings.weight", shape_.unused_positions + shape_.positions, width);
    positions.values.erase(positions.values.begin(),
                           positions.values.begin() + static_cast<std::ptrdiff_t>(shape_.unused_positions * width));
    positions.rows = shape_.positions;
    // Every piece is of the first segment, so that segment's vector can be added once and for all.
    const std::string segments_name = "embeddings.token_type_embeddings.weight";
    const auto segments = file.matrix(segments_name, file.rows(segments_name), width);
    for (std::size_t at = 0; at < positions.values.size(); ++at) positions.values[at] += segments.values.at(at % width);
    positions_ = backend_.table(std::move(positions));
    words_ = backend_.vocabulary(file.mapped("embeddings.word_embeddings.weight", shape_.vocabulary, width));
    embedding_norm_ = load_norm(file, "embeddings");
  }

  [[nodiscard]] Layer load_layer(const Checkpoint& file, std::size_t index) const {
    const auto prefix = "encoder.layer." + std::to_string(index) + ".";
    const auto linear = [&](const std::string& name, std::size_t input, std::size_t outputs, std::size_t inputs) {
      return backend_.linear(file.matrix(prefix + name + ".weight", outputs, inputs),
                             file.vector(prefix + name + ".bias", outputs), inputs_per_layer * index + input);
    };
    const auto width = shape_.width;
    return {.query = linear("attention.self.query", 0, width, width),
            .key = linear("attention.self.key", 0, width, width),
            .value = linear("attention.self.value", 0, width, width),
            .attention_output = linear("attention.output.dense", 1, width, width),
            .expansion = linear("intermediate.dense", 2, shape_.inner_width, width),
            .output = linear("output.dense", 3, width, shape_.inner_width),
            .attention_norm = load_norm(file, prefix + "attention.output"),
            .output_norm = load_norm(file, prefix + "output")};
  }

  Backend backend_;
  ModelShape shape_;
  Layers pooled_;
  Backend::Vocabulary words_;
  Backend::Table positions_;
  Backend::Norm embedding_norm_;
  std::vector<Layer> layers_;
  mutable Pool<Workspace> workspaces_;
};

}  // namespace sensedrift::encoder
