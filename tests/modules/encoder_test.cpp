#include "sensedrift/encoder/encoder.hpp"

#include "sensedrift/encoder/backends.hpp"
#include "support/support.hpp"
#include "support/tiny_model.hpp"

namespace sensedrift::testing {
namespace {

using config::Precision;

class Encoder : public ::testing::Test {
 protected:
  std::unique_ptr<encoder::Encoder> load(Precision precision, encoder::Layers layers = {2, 3}) {
    return encoder::load({model, layers, config::Device::cpu, precision});
  }

  Scratch scratch;
  fs::path model = write_tiny_model(scratch.path());
};

class EncoderPrecision : public Encoder, public ::testing::WithParamInterface<std::pair<Precision, double>> {
 protected:
  void SetUp() override {
    if (input_error([&] { load(GetParam().first); }).starts_with("this CPU has no bf16")) GTEST_SKIP();
  }
};

TEST_P(EncoderPrecision, MatchesAPlainImplementation) {
  for (const encoder::Layers layers : {encoder::Layers{1, 1}, {2, 3}, {3, 3}}) {
    const auto batch = random_batch({1, 2, 7, 8, 9, 15, 16, 17, 33, 130}, 1);
    const auto vectors = load(GetParam().first, layers)->encode(batch);
    EXPECT_GE(lowest_cosine(vectors, encode_plainly(model, batch, layers), tiny_width), GetParam().second);
  }
}

TEST_P(EncoderPrecision, GivesASentenceTheSameBitsAloneAndAmongOthers) {
  const auto encoder = load(GetParam().first);
  const auto batch = random_batch({512, 3, 40, 100, 17, 96}, 2);
  const auto together = encoder->encode(batch);
  for (std::size_t target = 0; target < batch.targets.size(); ++target) {
    const auto [begin, end] = batch.targets[target];
    const auto next = std::ranges::upper_bound(batch.starts, begin);
    const auto start = *std::prev(next);
    const encoder::Batch alone{{batch.pieces.begin() + start, batch.pieces.begin() + *next},
                               {0, *next - start},
                               {{begin - start, end - start}}};
    EXPECT_THAT(encoder->encode(alone), ::testing::ElementsAreArray(&together[target * tiny_width], tiny_width));
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, EncoderPrecision,
                         ::testing::Values(std::pair{Precision::fp32, 0.999999}, std::pair{Precision::bf16, 0.9995},
                                           std::pair{Precision::int8, 0.998}),
                         [](const auto& test) { return std::string{name_of(test.param.first)}; });

TEST_F(Encoder, AveragesRatherThanSums) {
  const auto batch = random_batch({12, 5}, 3);
  EXPECT_THAT(load(Precision::fp32)->encode(batch),
              ::testing::Pointwise(::testing::FloatNear(1e-4F), encode_plainly(model, batch, {2, 3})));
}

TEST_F(Encoder, StopsADeviceThatDisagreesWithTheCpu) {
  const auto batch = random_batch({20, 30}, 4);
  EXPECT_EQ(checked_against(load(Precision::int8), load(Precision::fp32))->encode(batch),
            load(Precision::int8)->encode(batch));
  const auto wrong = checked_against(load(Precision::fp32, {1, 1}), load(Precision::fp32));
  EXPECT_THAT([&] { return wrong->encode(batch); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("disagree")));
}

TEST_F(Encoder, RefusesOtherModelsByName) {
  scratch.write("config.json", R"({"model_type": "gpt2"})");
  EXPECT_THAT(input_error([&] { load(Precision::fp32); }), HasSubstr("model_type \"gpt2\" is not supported"));
}

TEST_F(Encoder, RefusesDamagedWeights) {
  const auto weights = model / "model.safetensors";
  fs::resize_file(weights, fs::file_size(weights) - 1);
  EXPECT_THAT(input_error([&] { load(Precision::fp32); }), HasSubstr("model.safetensors is cut short"));
  scratch.write("model.safetensors", "version https://git-lfs.github.com/spec/v1");
  EXPECT_THAT(input_error([&] { load(Precision::fp32); }), HasSubstr("is no safetensors file"));
}

TEST_F(Encoder, SaysWhyAPrecisionAndADeviceDoNotFit) {
  EXPECT_THAT(input_error([&] { load(Precision::fp16); }), HasSubstr("fp16 needs a GPU"));
  EXPECT_THAT(input_error([&] { encoder::load({model, {1, 1}, config::Device::cuda, Precision::int8}); }),
              HasSubstr("cannot use a GPU"));
}

}  // namespace
}  // namespace sensedrift::testing
