// Each test runs on a simulated GPU, and on a real one where there is one.
#include <random>

#include "sensedrift/fetch/hub.hpp"
#include "sensedrift/senses/embedder.hpp"
#include "simulated_gpu.hpp"
#include "support/support.hpp"
#include "support/tiny_model.hpp"

namespace sensedrift::testing {
namespace {

using config::Precision;

/// The parameter is the simulated card's compute capability, or 0 for the real one.
class Gpu : public ::testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    if (const auto error = input_error([&] { load(Precision::fp16); }); error.starts_with("cannot use")) {
      GTEST_SKIP() << error;
    }
  }

  static std::unique_ptr<encoder::Encoder> loader(const encoder::Request& request) {
    return GetParam() == 0 ? encoder::load(request) : load_simulated(request, GetParam());
  }

  std::unique_ptr<encoder::Encoder> load(Precision precision) {
    return loader({model, {2, 3}, config::Device::cuda, precision});
  }

  Scratch scratch;
  fs::path model = write_tiny_model(scratch.path());
};

TEST_P(Gpu, MatchesAPlainImplementationInEveryPrecisionThatItHas) {
  for (const auto& [precision, cosine, since] : {std::tuple{Precision::fp32, 0.99999, 50},
                                                 {Precision::fp16, 0.9999, 50},
                                                 {Precision::bf16, 0.999, 80},
                                                 {Precision::fp8, 0.98, 89}}) {
    std::unique_ptr<encoder::Encoder> encoder;
    const auto wanted = precision;
    const auto error = input_error([&] { encoder = load(wanted); });
    if (GetParam() != 0) {
      EXPECT_EQ(encoder != nullptr, GetParam() >= since) << error;
    }
    if (!encoder) continue;
    // The second batch finds the first one's rows in its buffers.
    for (const auto& batch : {random_batch({1, 2, 7, 14, 15, 16, 17, 33, 130, 512}, 1), random_batch({5, 31}, 2)}) {
      EXPECT_GE(lowest_cosine(encoder->encode(batch), encode_plainly(model, batch, {2, 3}), tiny_width), cosine)
          << name_of(precision);
    }
  }
}

TEST_P(Gpu, MeasuresAsTheHostDoes) {
  std::mt19937 random{3};
  const auto draw = [&](std::size_t rows) {
    std::vector<float> values(rows * tiny_width);
    std::ranges::generate(values, [&] { return std::uniform_real_distribution{-1.0F, 1.0F}(random); });
    return values;
  };
  const auto mean = draw(1);
  const auto scale = draw(1);
  const auto rows = draw(20);
  const encoder::Gauge gauge{mean, scale, draw(5), rows};
  const auto batch = random_batch({3, 40, 9, 70, 1, 22}, 4);
  encoder::Questions questions;
  for (std::size_t target = 0; target < batch.targets.size(); ++target) {
    std::vector<std::int32_t> own(target % 4);
    std::ranges::generate(own, [&] { return random() % 20; });
    questions.add(own, target % 3 != 1);
  }
  const auto found = load(Precision::fp32)->measurer(gauge)(batch, questions);
  const auto expected = measure(encode_plainly(model, batch, {2, 3}), questions, gauge);
  for (const auto part :
       {&encoder::Measures::lengths, &encoder::Measures::common, &encoder::Measures::own, &encoder::Measures::steps}) {
    EXPECT_THAT(found.*part, ::testing::Pointwise(::testing::FloatNear(2e-3F), expected.*part));
  }
  ASSERT_EQ(found.vectors.size(), expected.vectors.size());
  for (std::size_t at = 0; at < found.vectors.size(); ++at) EXPECT_NEAR(found.vectors[at], expected.vectors[at], 1);
}

INSTANTIATE_TEST_SUITE_P(Simulated, Gpu, ::testing::Values(61, 75, 90));
INSTANTIATE_TEST_SUITE_P(OnAGpu, Gpu, ::testing::Values(0));

TEST(SimulatedGpu, TakesFp8OnlyForAModelThatBearsIt) {
  const auto chosen = [](const std::string& name, int capability) {
    const auto model = fetch::model_folder(name);
    const pieces::Tokenizer tokenizer{model / "tokenizer.json"};
    const auto load = [&](const encoder::Request& request) { return load_simulated(request, capability); };
    const senses::Embedder embedder{
        {model, {9, 10}, config::Device::cuda, Precision::automatic, 2}, tokenizer, false, load};
    EXPECT_THAT(embedder.embed({{"They sat on the bank of the river.", {{16, 20}}}}).front(), ::testing::SizeIs(768));
    return embedder.encoder().device();
  };
  EXPECT_EQ(chosen("bert-base-uncased", 90), "cuda fp8");
  EXPECT_EQ(chosen("bert-base-uncased", 80), "cuda fp16");
  EXPECT_EQ(chosen("xlm-roberta-base", 90), "cuda fp16");
}

}  // namespace
}  // namespace sensedrift::testing
