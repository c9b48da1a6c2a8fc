#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "encoder/cpu/kernels.hpp"
#include "encoder/cpu/linear.hpp"
#include "sensedrift/encoder/backends.hpp"
#include "sensedrift/encoder/bert.hpp"

namespace sensedrift::encoder {
namespace cpu {
namespace {

using config::Precision;

std::size_t index(std::int32_t row) { return static_cast<std::size_t>(row); }

struct Backend {
  static constexpr std::size_t batch_pieces = most_rows;
  static constexpr std::ptrdiff_t most_passes = 1 << 16;
  static constexpr bool is_host = true;

  using Vocabulary = MappedMatrix;
  using Table = Matrix;
  using Linear = cpu::Linear;

  struct Norm {
    Aligned scale;
    Aligned shift;
  };

  /// Each kernel fills the form that its readers need: floats, an operand for a product, or both.
  struct Rows {
    std::size_t count = 0;
    Buffer<float> floats;
    Operand operand;
  };

  class Pass;

  Arithmetic arithmetic;
  std::vector<Smoothing> smoothings;           ///< For each input of linear layers.
  std::vector<Observer>* observers = nullptr;  ///< The same, while a sample is encoded.

  [[nodiscard]] std::string name() const {
    return fmt::format("cpu {}{}", name_of(arithmetic.precision), arithmetic.narrow_weights ? " (7-bit weights)" : "");
  }
  static Vocabulary vocabulary(MappedMatrix matrix) { return matrix; }
  static Table table(Matrix matrix) { return matrix; }
  static Norm norm(const std::vector<float>& scale, const std::vector<float>& shift) {
    return {{scale.begin(), scale.end()}, {shift.begin(), shift.end()}};
  }
  [[nodiscard]] Linear linear(Matrix weights, const std::vector<float>& bias, std::size_t input) const {
    if (observers != nullptr) observers->at(input).see_weights(weights);
    return {arithmetic, std::move(weights), bias, smoothings.at(input)};
  }
};

class Backend::Pass {
 public:
  Pass(const Backend& backend, const ModelShape& shape)
      : backend_{backend},
        shape_{shape},
        in_pairs_{backend.arithmetic.precision != Precision::fp32 && has_fast_pairs()},
        stride_{shape.width + 16},  // so that a column of rows does not fall into a few sets of the cache
        zeros_(shape.width) {
    attention_scratch_.reserve((shape.width / shape.heads + 32) * (most_rows + 64));
  }

  void start(const Batch& batch, const TargetRows& targets) {
    batch_ = &batch;
    targets_ = &targets;
    only_targets_ = false;
    next_input_ = 0;
    sums_.assign(targets.rows.size() * shape_.width, 0);
  }

  void embed(const Vocabulary& words, const Table& positions, const Norm& norm, Rows& hidden) {
    const auto values = prepare_floats(hidden, batch_->pieces.size());
    prepare_operand(hidden);
    for (std::size_t sentence = 0; sentence + 1 < batch_->starts.size(); ++sentence) {
      const auto first = index(batch_->starts[sentence]);
      const auto end = index(batch_->starts[sentence + 1]);
      for (auto row = first; row < end; ++row) words.copy_row(index(batch_->pieces[row]), values.row(row));
      normalise({positions.values.data(), end - first, shape_.width, zeros_.data()}, norm, hidden, first);
    }
  }

  void project(const Rows& input, const Linear& layer, Rows& output) {
    const auto values = prepare_floats(output, input.count);
    multiply(input, layer, [&](std::size_t first, const Products& products) {
      const Strided bytes{reinterpret_cast<std::byte*>(values.row(first)), stride_ * sizeof(float)};
      finish(products, {in_pairs_ ? Precision::bf16 : Precision::fp32, bytes});
    });
  }

  void keep_targets(Rows& hidden) {
    only_targets_ = true;
    hidden.count = 0;
    for (const auto row : targets_->rows) {
      std::memmove(floats(hidden).row(hidden.count), floats(hidden).row(index(row)), shape_.width * sizeof(float));
      hidden.operand.move_row(index(row), hidden.count++);
    }
  }

  void attend(const Rows& queries, const Rows& keys, const Rows& values, Rows& output) {
    // Every sentence is written to the first rows, which stay in the cache.
    auto* const out = prepare_floats(output, queries.count).data;
    prepare_operand(output);
    const auto& key_starts = batch_->starts;
    const auto& query_starts = only_targets_ ? targets_->starts : key_starts;
    for (std::size_t sentence = 0; sentence + 1 < key_starts.size(); ++sentence) {
      const auto query = index(query_starts[sentence]);
      const auto query_count = index(query_starts[sentence + 1]) - query;
      const auto key = index(key_starts[sentence]);
      cpu::attend({in_pairs_, floats(queries).row(query), floats(keys).row(key), floats(values).row(key), out, stride_,
                   query_count, index(key_starts[sentence + 1]) - key, shape_.heads, shape_.width / shape_.heads,
                   attention_scratch_.data()});
      to_operand({out, stride_}, query_count, shape_.width, output.operand.from(query));
    }
  }

  void project_add_normalise(const Rows& input, const Linear& layer, const Norm& norm, Rows& hidden) {
    prepare_operand(hidden);
    multiply(input, layer,
             [&](std::size_t first, const Products& products) { normalise(products, norm, hidden, first); });
  }

  void project_gelu(const Rows& input, const Linear& layer, Rows& output) {
    output.count = input.count;
    prepare_operand(output);
    multiply(input, layer,
             [&](std::size_t first, const Products& products) { gelu(products, output.operand.from(first)); });
  }

  void add_targets_to_sums(const Rows& hidden) {
    for (std::size_t target = 0; target < targets_->rows.size(); ++target) {
      add(floats(hidden).row(only_targets_ ? target : index(targets_->rows[target])), shape_.width,
          &sums_[target * shape_.width]);
    }
  }

  [[nodiscard]] const std::vector<float>& sums() const { return sums_; }

 private:
  [[nodiscard]] Strided<float> floats(const Rows& rows) const { return {rows.floats.data(), stride_}; }

  Strided<float> prepare_floats(Rows& rows, std::size_t count) const {
    rows.count = count;
    rows.floats.reserve((most_rows + attention_overrun) * stride_);
    return floats(rows);
  }

  /// The inputs of linear layers are made in the order of their numbers.
  void prepare_operand(Rows& rows) {
    rows.operand.reset(backend_.arithmetic.precision, backend_.smoothings.at(next_input_++));
  }

  void multiply(const Rows& input, const Linear& layer, const Multiplier::Consume& consume) {
    if (backend_.observers != nullptr) {
      const auto number = static_cast<std::size_t>(&input.operand.smoothing() - backend_.smoothings.data());
      backend_.observers->at(number).see_rows(input.operand.from(0), input.count);
    }
    multiplier_.apply(layer, input.operand, input.count, consume);
  }

  void normalise(const Products& addends, const Norm& norm, Rows& hidden, std::size_t first) const {
    add_and_normalise(addends, floats(hidden).from(first), {norm.scale.data(), norm.shift.data(), shape_.epsilon},
                      hidden.operand.from(first));
  }

  const Backend& backend_;
  ModelShape shape_;
  bool in_pairs_;
  std::size_t stride_;
  std::vector<float> zeros_;
  Multiplier multiplier_;
  Buffer<float> attention_scratch_;
  const Batch* batch_ = nullptr;
  const TargetRows* targets_ = nullptr;
  bool only_targets_ = false;
  std::size_t next_input_ = 0;
  std::vector<float> sums_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<Encoder> load_on_cpu(const Request& request) {
  cpu::Backend backend{cpu::choose_arithmetic(request.precision)};
  std::vector<cpu::Observer> observers;
  for (const auto width : input_widths(read_shape(request.model), request.layers)) {
    backend.smoothings.emplace_back(width);
    observers.emplace_back(width);
  }
  if (backend.arithmetic.precision == config::Precision::int8 && !request.sample.targets.empty()) {
    std::ignore =
        Bert<cpu::Backend>{{backend.arithmetic, backend.smoothings, &observers}, request}.encode(request.sample);
    std::ranges::transform(observers, backend.smoothings.begin(), &cpu::Observer::smoothing);
  }
  return std::make_unique<Bert<cpu::Backend>>(std::move(backend), request);
}

}  // namespace sensedrift::encoder
