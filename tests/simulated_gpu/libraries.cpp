#include <ATen/ops/addmm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/gelu.h>
#include <torch/library.h>

#include "encoder/cuda/backend.hpp"
#include "encoder/cuda/stream.hpp"
#include "sensedrift/encoder/backends.hpp"
#include "simulated_gpu.hpp"

namespace sensedrift::encoder::cuda {
namespace {

int simulated_capability = 0;

at::Tensor matrix_at(const void* data, Element element, std::int64_t rows, std::int64_t width) {
  constexpr std::array types{at::kFloat, at::kHalf, at::kBFloat16, at::kFloat8_e4m3fn};
  return at::from_blob(const_cast<void*>(data), {rows, width}, types.at(static_cast<std::size_t>(element)));
}

/// Its arguments are query, key and value as [1, pieces, heads, width], a bias, the starts of queries and of keys,
/// and the most of each in one sentence.
void packed_attention(const c10::OperatorHandle& /*handle*/, c10::Stack* stack) {
  const auto tensor = [&](std::size_t argument) { return stack->at(argument).toTensor(); };
  std::vector<at::Tensor> outputs;
  for (std::int64_t sentence = 0; sentence + 1 < tensor(4).size(0); ++sentence) {
    const auto rows = [&](std::size_t argument, std::size_t starts) {
      const auto* start = tensor(starts).const_data_ptr<std::int32_t>() + sentence;
      TORCH_CHECK(start[1] - start[0] <= stack->at(starts + 2).toInt());
      return tensor(argument)[0].slice(0, start[0], start[1]).transpose(0, 1).to(at::kFloat);
    };
    const auto scores = rows(0, 4).matmul(rows(1, 5).transpose(1, 2)).div(std::sqrt(tensor(0).size(3)));
    outputs.push_back(scores.softmax(-1).matmul(rows(2, 5)).transpose(0, 1));
  }
  const auto output = at::cat(outputs).unsqueeze(0).to(tensor(0).scalar_type());
  *stack = {output, output, output, output, 0, 0};
}

}  // namespace

int compute_capability(at::Device /*device*/) { return simulated_capability; }

struct Stream::State {};

// NOLINTBEGIN(readability-convert-member-functions-to-static)
Stream::Stream(at::Device /*device*/) {}
Stream::~Stream() = default;
void Stream::enter() {}
void* Stream::handle() const { return nullptr; }
void Stream::wait() {}

void Stream::multiply(const Product& product) {
  const auto& [element, input, weights, bias, factor, with_gelu, out_element, out, rows, inputs, outputs] = product;
  auto result = at::addmm(matrix_at(bias, element == Element::fp8 ? Element::fp16 : element, 1, outputs).to(at::kFloat),
                          matrix_at(input, element, rows, inputs).to(at::kFloat),
                          matrix_at(weights, element, outputs, inputs).to(at::kFloat).t(), 1, factor);
  if (with_gelu) result = at::gelu(result, "tanh");
  matrix_at(out, out_element, rows, outputs).copy_(out_element == Element::fp8 ? result.clamp(-448, 448) : result);
}
// NOLINTEND(readability-convert-member-functions-to-static)

TORCH_LIBRARY_IMPL(aten, CPU, library) {
  library.impl("_efficient_attention_forward", torch::CppFunction::makeFromBoxedFunction<packed_attention>());
}

}  // namespace sensedrift::encoder::cuda

std::unique_ptr<sensedrift::encoder::Encoder> sensedrift::testing::load_simulated(const encoder::Request& request,
                                                                                  int compute_capability) {
  encoder::cuda::simulated_capability = compute_capability;
  return encoder::load_on_device(request,
                                 [](const encoder::Request& own) { return encoder::cuda::load_on(own, at::kCPU); });
}
