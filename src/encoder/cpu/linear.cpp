#include "encoder/cpu/linear.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <Eigen/Core>
#include <omp.h>

#include "sensedrift/base/error.hpp"

namespace sensedrift::encoder::cpu {
namespace {

using config::Precision;
using Type = dnnl::memory::data_type;
using Layout = dnnl::memory::format_tag;

const dnnl::engine& engine() {
  static const dnnl::engine cpu{dnnl::engine::kind::cpu, 0};
  return cpu;
}

bool cpu_has(dnnl::cpu_isa isa) {
  const auto wanted = static_cast<unsigned>(isa);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & wanted) == wanted;
}

struct Types {
  Type input, weights, output;
};

Types types_of(Precision precision) {
  if (precision == Precision::int8) return {Type::u8, Type::s8, Type::s32};
  if (precision == Precision::bf16) return {Type::bf16, Type::bf16, Type::f32};
  return {Type::f32, Type::f32, Type::f32};
}

/// How many rows one product takes, of those that are left. Integer sums are exact in any order. Floating-point sums
/// are not, and oneDNN picks their order by the shape, so there the shape is always the same.
std::size_t rows_per_product(Precision precision, std::size_t left) {
  constexpr std::size_t step = 16;
  constexpr std::size_t most = 192;  // whose output stays in the second cache
  return precision == Precision::int8 ? std::min((left + step - 1) / step * step, most) : 128;
}

dnnl::memory::desc matrix_of(std::size_t rows, std::size_t columns, Type type, Layout layout) {
  return {{static_cast<dnnl::memory::dim>(rows), static_cast<dnnl::memory::dim>(columns)}, type, layout};
}

dnnl::matmul::primitive_desc describe(const Linear& layer, std::size_t rows, const dnnl::memory::desc& weights) {
  const auto types = types_of(layer.precision);
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return {engine(), matrix_of(rows, layer.inputs, types.input, Layout::ab), weights,
          matrix_of(rows, layer.outputs, types.output, Layout::ab), attributes};
}

/// With a scale for each output.
std::vector<std::int8_t> quantise_weights(const Matrix& weights, float largest, const Smoothing& smoothing,
                                          Linear& layer) {
  std::vector<std::int8_t> bytes(weights.values.size());
  const auto as_array = [&](const float* first) { return Eigen::ArrayXf::Map(first, std::ssize(smoothing.factors)); };
  Eigen::ArrayXf means = as_array(smoothing.means.data()) * as_array(smoothing.factors.data());
  const float gain = mix(means.data(), weights.columns);
  const Eigen::ArrayXf growth = (gain * as_array(smoothing.factors.data())).inverse();
  Eigen::ArrayXf row;
  Eigen::ArrayXf rounded;
  for (std::size_t output = 0; output < weights.rows; ++output) {
    row = as_array(&weights.values[output * weights.columns]) * growth;
    mix(row.data(), weights.columns);
    const float step = std::max(row.abs().maxCoeff(), 1e-30F) / largest;
    rounded = (row * (1 / step)).rint();
    Eigen::ArrayX<std::int8_t>::Map(&bytes[output * weights.columns], row.size()) = rounded.cast<std::int8_t>();
    layer.steps.push_back(step);
    layer.sums.push_back(rounded.sum());
    layer.bias[output] += ((row - step * rounded) * means).sum();
  }
  return bytes;
}

}  // namespace

Arithmetic choose_arithmetic(Precision wanted) {
  using enum dnnl::cpu_isa;
  if (wanted == Precision::automatic) wanted = cpu_has(avx2) ? Precision::int8 : Precision::fp32;
  if (wanted == Precision::fp16 || wanted == Precision::fp8) {
    throw InputError{std::string{name_of(wanted)} + " needs a GPU.", "On a CPU choose auto, int8, bf16 or fp32."};
  }
  if (cpu_has(avx2) && !cpu_has(avx512_core)) avoid_avx512();  // so that ONEDNN_MAX_CPU_ISA holds for all kernels
  if (wanted == Precision::bf16 && !cpu_has(avx512_core_bf16) && !cpu_has(avx2_vnni_2)) {
    throw InputError{"this CPU has no bf16 instructions.", "Choose --precision auto, int8 or fp32."};
  }
  return {wanted, wanted == Precision::int8 && !cpu_has(avx512_core_vnni) && !cpu_has(avx2_vnni)};
}

void Operand::reset(Precision precision, const Smoothing& smoothing) {
  precision_ = precision;
  smoothing_ = &smoothing;
  row_bytes_ = smoothing.factors.size() * dnnl::memory::data_type_size(types_of(precision).input);
  bytes_.reserve(most_rows * row_bytes_);
  scales_.reserve(most_rows);
  scratch_.reserve(smoothing.factors.size());
}

void Operand::move_row(std::size_t from, std::size_t to) {
  std::memmove(bytes_.data() + to * row_bytes_, bytes_.data() + from * row_bytes_, row_bytes_);
  scales_.data()[to] = scales_.data()[from];
}

OperandRows Operand::from(std::size_t row) const {
  return {precision_,
          {bytes_.data() + row * row_bytes_, row_bytes_},
          scales_.data() + row,
          smoothing_->factors.data(),
          scratch_.data()};
}

Linear::Linear(Arithmetic arithmetic, Matrix weights, const std::vector<float>& biases, const Smoothing& smoothing)
    : precision{arithmetic.precision},
      inputs{weights.columns},
      outputs{weights.rows},
      bias{biases.begin(), biases.end()} {
  omp_set_num_threads(1);
  const bool is_int8 = precision == Precision::int8;
  auto bytes = is_int8 ? quantise_weights(weights, arithmetic.narrow_weights ? 63 : 127, smoothing, *this)
                       : std::vector<std::int8_t>{};
  dnnl::memory plain{matrix_of(inputs, outputs, is_int8 ? Type::s8 : Type::f32, Layout::ba), engine(),
                     is_int8 ? static_cast<void*>(bytes.data()) : weights.values.data()};
  const auto any_layout = matrix_of(inputs, outputs, types_of(precision).weights, Layout::any);
  const auto layout = describe(*this, rows_per_product(precision, most_rows), any_layout).weights_desc();
  storage.reserve(layout.get_size());
  packed = {layout, engine(), storage.data()};
  dnnl::stream stream{engine()};
  dnnl::reorder{plain, packed}.execute(stream, plain, packed);
  stream.wait();
}

Multiplier::Multiplier() : stream_{engine()} {}

Multiplier::Product& Multiplier::product_for(const Linear& layer, std::size_t rows) {
  auto& product = products_[{rows, layer.inputs, layer.outputs}];
  if (!product.primitive) {
    const auto description = describe(layer, rows, layer.packed.get_desc());
    product = {dnnl::matmul{description},
               {description.src_desc(), engine(), DNNL_MEMORY_NONE},
               {description.dst_desc(), engine(), DNNL_MEMORY_NONE},
               {description.scratchpad_desc(), engine(), DNNL_MEMORY_NONE}};
    scratchpad_.reserve(description.scratchpad_desc().get_size());
  }
  return product;
}

void Multiplier::apply(const Linear& layer, const Operand& input, std::size_t rows, const Consume& consume) {
  omp_set_num_threads(1);
  const auto width = layer.outputs;
  output_.reserve(rows_per_product(layer.precision, most_rows) * width);

  for (std::size_t first = 0; first < rows;) {
    const auto count = rows_per_product(layer.precision, rows - first);
    auto& product = product_for(layer, count);
    product.input.set_data_handle(input.from(first).bytes.data);
    product.output.set_data_handle(output_.data());
    product.scratchpad.set_data_handle(scratchpad_.data());
    product.primitive.execute(stream_, {{DNNL_ARG_SRC, product.input},
                                        {DNNL_ARG_WEIGHTS, layer.packed},
                                        {DNNL_ARG_DST, product.output},
                                        {DNNL_ARG_SCRATCHPAD, product.scratchpad}});
    stream_.wait();
    consume(first, {output_.data(), std::min(count, rows - first), width, layer.bias.data(),
                    layer.precision == Precision::int8 ? input.from(first).scales : nullptr, layer.steps.data(),
                    layer.sums.data()});
    first += count;
  }
}

}  // namespace sensedrift::encoder::cpu
