// Runs the GPU backend on CPU tensors. Two operators exist only for CUDA, so plain ones stand in for them here.
#include "encoder/cuda/backend.hpp"

#include <ATen/ops/cat.h>
#include <ATen/ops/layer_norm.h>
#include <torch/library.h>

#include "support/support.hpp"
#include "support/tiny_model.hpp"

namespace sensedrift::encoder::cuda {

void add_and_normalise(const at::Tensor& hidden, const at::Tensor& addend, const at::Tensor& scale,
                       const at::Tensor& shift, float epsilon) {
  for (const auto& tensor : {hidden, addend, scale, shift}) EXPECT_TRUE(tensor.is_contiguous());
  hidden.copy_(at::layer_norm(hidden.add(addend), {hidden.size(1)}, scale, shift, epsilon));
}

}  // namespace sensedrift::encoder::cuda

namespace sensedrift::testing {
namespace {

/// Its arguments are query, key and value as [1, pieces, heads, width], a bias, the starts of queries and of keys,
/// and the most of each in one sentence.
void packed_attention(const c10::OperatorHandle& /*handle*/, c10::Stack* stack) {
  const auto tensor = [&](std::size_t argument) { return stack->at(argument).toTensor(); };
  std::vector<at::Tensor> outputs;
  for (std::int64_t sentence = 0; sentence + 1 < tensor(4).size(0); ++sentence) {
    const auto rows = [&](std::size_t argument, std::size_t starts) {
      const auto* start = tensor(starts).const_data_ptr<std::int32_t>() + sentence;
      EXPECT_LE(start[1] - start[0], stack->at(starts + 2).toInt());
      return tensor(argument)[0].slice(0, start[0], start[1]).transpose(0, 1).to(at::kFloat);
    };
    const auto scores = rows(0, 4).matmul(rows(1, 5).transpose(1, 2)).div(std::sqrt(tensor(0).size(3)));
    outputs.push_back(scores.softmax(-1).matmul(rows(2, 5)).transpose(0, 1));
  }
  const auto output = at::cat(outputs).unsqueeze(0).to(tensor(0).scalar_type());
  *stack = {output, output, output, output, 0, 0};
}

TEST(TorchBackend, MatchesAPlainImplementation) {
  torch::Library library{torch::Library::IMPL, "aten", c10::DispatchKey::CPU, __FILE__, __LINE__};
  library.impl("_efficient_attention_forward", torch::CppFunction::makeFromBoxedFunction<packed_attention>());
  const Scratch scratch;
  const auto model = write_tiny_model(scratch.path());
  const auto batch = random_batch({1, 2, 7, 33, 130}, 1);
  const auto expected = encode_plainly(model, batch, {2, 3});
  const auto encode = [&](config::Precision precision) {
    return encoder::cuda::load_on({model, {2, 3}, config::Device::cuda, precision}, at::kCPU)->encode(batch);
  };
  EXPECT_GE(lowest_cosine(encode(config::Precision::fp32), expected, tiny_width), 0.999999);
  EXPECT_GE(lowest_cosine(encode(config::Precision::automatic), expected, tiny_width), 0.9999);
}

}  // namespace
}  // namespace sensedrift::testing
