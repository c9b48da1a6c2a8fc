#include "encoder/cuda/backend.hpp"

#include <algorithm>

#include <ATen/ops/_efficient_attention_forward.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/zeros.h>
#include <fmt/format.h>

#include "encoder/cuda/stream.hpp"
#include "encoder/cuda/weights.hpp"
#include "sensedrift/base/error.hpp"
#include "sensedrift/encoder/bert.hpp"

namespace sensedrift::encoder::cuda {
namespace {

using config::Precision;

struct Backend : Weights {
  static constexpr std::size_t batch_pieces = 32'768;  // 0.5 GB of activations for BERT-base in fp16
  static constexpr std::ptrdiff_t most_passes = 3;     // one runs while one is sent and one is fetched
  static constexpr bool is_host = false;

  /// With room for any batch. Each kernel fills the form that its readers need.
  struct Rows {
    int count = 0;
    at::Tensor numbers;
    at::Tensor fp8;
  };

  class Pass;

  bool has_short_attention;

  [[nodiscard]] std::string name() const { return fmt::format("cuda {}", name_of(precision)); }
};

/// Four numbers for each `Tile`.
std::vector<std::int32_t> tiles_of(const std::vector<std::int32_t>& query_starts,
                                   const std::vector<std::int32_t>& key_starts) {
  std::vector<std::int32_t> tiles;
  for (std::size_t next = 1; next < key_starts.size(); ++next) {
    for (auto query = query_starts[next - 1]; query < query_starts[next]; query += tile_size) {
      tiles.insert(tiles.end(), {query, query_starts[next], key_starts[next - 1], key_starts[next]});
    }
  }
  return tiles;
}

const std::int32_t* integers(const at::Tensor& tensor) { return tensor.const_data_ptr<std::int32_t>(); }
const float* floats(const at::Tensor& tensor) { return tensor.const_data_ptr<float>(); }

class Backend::Pass {
 public:
  Pass(const Backend& backend, const ModelShape& shape)
      : backend_{backend}, stream_{backend.device}, shape_{shape}, width_{static_cast<int>(shape.width)} {}

  void start(const Batch& batch, const TargetRows& targets) {
    stream_.enter();
    std::vector<std::int32_t> positions;
    for (std::size_t sentence = 0; sentence + 1 < batch.starts.size(); ++sentence) {
      for (int row = 0; row < batch.starts[sentence + 1] - batch.starts[sentence]; ++row) positions.push_back(row);
    }
    longest_ = std::ranges::max(positions) + 1;
    pieces_ = send(batch.pieces);
    positions_ = send(positions);
    target_rows_ = send(targets.rows);
    const auto layout_of = [&](const std::vector<std::int32_t>& query_starts) {
      return send(backend_.has_short_attention ? tiles_of(query_starts, batch.starts) : query_starts);
    };
    all_layout_ = layout_of(batch.starts);
    target_layout_ = layout_of(targets.starts);
    only_targets_ = false;
    next_input_ = 0;
    sums_ = at::zeros({std::ssize(targets.rows), width_}, on_device(at::kFloat));
  }

  void embed(const Table& words, const Table& positions, const Norm& norm, Rows& hidden) {
    hidden.count = static_cast<int>(pieces_.size(0));
    normalise({words.data_ptr(), integers(pieces_)}, {positions.data_ptr(), integers(positions_)}, norm, hidden);
  }

  void project(const Rows& input, const Linear& layer, Rows& output) { multiply(input, layer, output, false); }

  void keep_targets(Rows& hidden) {
    only_targets_ = true;
    hidden.count = static_cast<int>(target_rows_.size(0));
    for (const auto& tensor : {hidden.numbers, hidden.fp8}) {
      if (tensor.defined()) tensor.narrow(0, 0, hidden.count).copy_(tensor.index_select(0, target_rows_));
    }
  }

  void attend(const Rows& queries, const Rows& keys, const Rows& values, Rows& output) {
    output.count = queries.count;
    const auto& layout = only_targets_ ? target_layout_ : all_layout_;
    const auto heads = static_cast<int>(shape_.heads);
    const bool in_fp8 = next_is_fp8();
    void* out = room_in(output, in_fp8, width_);
    if (backend_.has_short_attention) {
      return launch(Attend{queries.numbers.data_ptr(), keys.numbers.data_ptr(), values.numbers.data_ptr(),
                           static_cast<const Tile*>(layout.data_ptr()), out, in_fp8,
                           static_cast<int>(layout.size(0) / 4), heads, width_ / heads},
                    stream_.handle());
    }
    // The one attention of libtorch that takes packed sentences on every card since Maxwell.
    const auto by_head = [&](const Rows& rows) { return used(rows).view({1, rows.count, heads, -1}); };
    const auto results = at::_efficient_attention_forward(by_head(queries), by_head(keys), by_head(values),
                                                          /*bias=*/std::nullopt, layout, all_layout_, longest_,
                                                          longest_, /*dropout_p=*/0, /*custom_mask_type=*/0);
    by_head(output).copy_(std::get<0>(results));
  }

  void project_add_normalise(const Rows& input, const Linear& layer, const Norm& norm, Rows& hidden) {
    project(input, layer, addends_);
    normalise({hidden.numbers.data_ptr()}, {addends_.numbers.data_ptr()}, norm, hidden);
  }

  void project_gelu(const Rows& input, const Linear& layer, Rows& output) {
    const bool is_exact = backend_.precision == Precision::fp32;
    multiply(input, layer, output, !is_exact);
    ++next_input_;
    if (!is_exact) return;
    auto rows = used(output);
    at::gelu_(rows);
  }

  void add_targets_to_sums(const Rows& hidden) {
    sums_.add_(only_targets_ ? used(hidden) : hidden.numbers.index_select(0, target_rows_));
  }

  [[nodiscard]] std::vector<float> sums() {
    std::vector<float> on_host(static_cast<std::size_t>(sums_.numel()));
    stream_.wait();
    fetch(sums_, on_host);
    return on_host;
  }

  [[nodiscard]] Measures measure(const TargetRows& targets, const Questions& questions, const Gauge& gauge) {
    std::vector<std::int32_t> ends;
    for (const auto [begin, end] : targets.spans) ends.insert(ends.end(), {begin, end});
    Measures measures{questions, gauge.on_host};
    const auto like = [&]<class Number>(const std::vector<Number>& values) {
      return at::empty({std::ssize(values)}, on_device(c10::CppTypeToScalarType<Number>::value));
    };
    const std::array results{like(measures.lengths), like(measures.common), like(measures.own), like(measures.steps)};
    const auto vectors = like(measures.vectors);
    const auto result = [&](std::size_t number) { return results.at(number).data_ptr<float>(); };
    stream_.wait();  // or the copies would
    const std::array sent{send(ends), send(questions.rows), send(questions.starts), send(questions.places)};
    launch(Score{floats(sums_),
                 integers(sent[0]),
                 targets.layers,
                 static_cast<int>(targets.spans.size()),
                 width_,
                 {floats(gauge.mean), floats(gauge.scale), floats(gauge.common), floats(gauge.rows),
                  static_cast<int>(gauge.on_host.common_rows())},
                 {integers(sent[1]), integers(sent[2]), integers(sent[3])},
                 {result(0), result(1), result(2), result(3), vectors.data_ptr<std::int8_t>()}},
           stream_.handle());
    stream_.wait();
    fetch(results[0], measures.lengths);
    fetch(results[1], measures.common);
    fetch(results[2], measures.own);
    fetch(results[3], measures.steps);
    fetch(vectors, measures.vectors);
    return measures;
  }

 private:
  [[nodiscard]] at::TensorOptions on_device(at::ScalarType type) const {
    return at::TensorOptions{backend_.device}.dtype(type);
  }
  [[nodiscard]] at::Tensor send(const std::vector<std::int32_t>& values) const {
    return upload(values, backend_.device);
  }
  /// The inputs of linear layers are made in the order of their numbers.
  bool next_is_fp8() { return backend_.in_fp8(next_input_++); }
  static at::Tensor used(const Rows& rows) { return rows.numbers.narrow(0, 0, rows.count); }

  template <class Number>
  static void fetch(const at::Tensor& tensor, std::vector<Number>& values) {
    view_of<Number>(values).copy_(tensor.view(-1));
  }

  void* room_in(Rows& rows, bool in_fp8, std::int64_t width) const {
    auto& tensor = in_fp8 ? rows.fp8 : rows.numbers;
    if (!tensor.defined()) {
      tensor = at::zeros({batch_pieces + tile_size, width}, on_device(in_fp8 ? at::kByte : backend_.type()));
    }
    return tensor.data_ptr();
  }

  void multiply(const Rows& input, const Linear& layer, Rows& output, bool with_gelu) {
    constexpr std::int64_t step = 128;  // few shapes, whose algorithms cuBLASLt remembers
    const bool in_fp8 = layer.in_fp8;
    const auto element = [&](bool is_fp8) { return is_fp8 ? Element::fp8 : backend_.element(); };
    const auto outputs = layer.weights.size(0);
    output.count = input.count;
    stream_.multiply({element(in_fp8), (in_fp8 ? input.fp8 : input.numbers).data_ptr(), layer.weights.data_ptr(),
                      layer.bias.data_ptr(), layer.factor, with_gelu, element(in_fp8 && with_gelu),
                      room_in(output, in_fp8 && with_gelu, outputs), (input.count + step - 1) / step * step,
                      layer.weights.size(1), outputs});
  }

  void normalise(Picked first, Picked second, const Norm& norm, Rows& hidden) {
    launch(AddAndNormalise{backend_.element(), first, second, norm.scale.data_ptr(), norm.shift.data_ptr(),
                           room_in(hidden, false, width_), next_is_fp8() ? room_in(hidden, true, width_) : nullptr,
                           hidden.count, width_, shape_.epsilon},
           stream_.handle());
  }

  const Backend& backend_;
  Stream stream_;
  ModelShape shape_;
  int width_;
  std::int64_t longest_ = 0;
  bool only_targets_ = false;
  std::size_t next_input_ = 0;
  Rows addends_;
  at::Tensor all_layout_,
      target_layout_;  ///< Tiles, or else the starts of sentences, for all queries and for the targets.
  at::Tensor pieces_, positions_, target_rows_, sums_;
};

}  // namespace

std::unique_ptr<Encoder> load_on(const Request& request, at::Device device) {
  constexpr int turing = 75;
  constexpr int ampere = 80;
  constexpr int ada = 89;
  const bool in_fp8 = request.precision == Precision::fp8;
  const auto fp8_layers = static_cast<std::size_t>(in_fp8 ? (2 * request.layers.last + 2) / 5 : 0);
  const Weights weights{device, request.precision, inputs_per_layer * fp8_layers};
  const auto shape = read_shape(request.model);
  const auto head_width = shape.width / shape.heads;
  const int capability = compute_capability(device);
  const bool has_short_attention =
      weights.element() == Element::fp16 && capability >= turing && (head_width == 32 || head_width == 64);
  if ((request.precision == Precision::bf16 && capability < ampere) ||
      (in_fp8 && (capability < ada || !has_short_attention))) {
    throw InputError{fmt::format("this GPU cannot run this model in {}.", name_of(request.precision)),
                     "Choose --precision auto, fp16 or fp32."};
  }
  return std::make_unique<Bert<Backend>>(Backend{weights, has_short_attention}, request);
}

}  // namespace sensedrift::encoder::cuda
