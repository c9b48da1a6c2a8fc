#include "sensedrift/senses/calibration.hpp"

#include <algorithm>
#include <numeric>

#include <Eigen/Core>
#include <Eigen/QR>

#include "sensedrift/base/hash.hpp"
#include "sensedrift/maths/statistics.hpp"

namespace sensedrift::senses {
namespace {

constexpr std::size_t sampled_sentences = 1500;

using Weights = Eigen::Matrix<float, known_pos_count, Eigen::Dynamic, Eigen::RowMajor>;

struct Example {
  Eigen::VectorXf vector;
  Pos pos = Pos::unknown;
};

/// Targets past the end of `labels` count as nouns.
std::vector<Example> encode(const std::vector<Context>& contexts, std::vector<Pos> labels, const Embedder& embedder) {
  auto vectors = embedder.embed(contexts);
  labels.resize(vectors.size(), Pos::noun);
  std::vector<Example> examples;
  for (std::size_t index = 0; index < vectors.size(); ++index) {
    auto vector = std::move(vectors[index]);
    if (!vector.empty()) examples.push_back({Eigen::VectorXf::Map(vector.data(), std::ssize(vector)), labels[index]});
  }
  return examples;
}

std::vector<Example> encode_sample(const std::vector<inventory::TaggedSentence>& sentences, const Embedder& embedder) {
  auto order = order_by_hash(sentences.size(), [&](std::size_t index) { return hash_of(sentences[index].text); });
  // Part of SemCor has only its verbs tagged, which would teach the probe that most words are verbs.
  const auto is_nominal = [](const auto& word) { return word.pos == Pos::noun || word.pos == Pos::adjective; };
  std::erase_if(order, [&](std::size_t index) { return std::ranges::none_of(sentences[index].words, is_nominal); });
  order.resize(std::min(order.size(), sampled_sentences));

  std::vector<Context> contexts;
  std::vector<Pos> labels;
  for (const auto index : order) {
    const auto& sentence = sentences[index];
    auto& context = contexts.emplace_back(sentence.text);
    for (const auto& word : sentence.words) {
      if (word.span.in(sentence.text).contains(' ')) continue;
      context.targets.push_back(word.span);
      labels.push_back(word.pos);
    }
  }
  return encode(contexts, labels, embedder);
}

/// The mean of each dimension over the content words, and one over its standard deviation.
std::pair<Eigen::ArrayXf, Eigen::ArrayXf> spread_of(const std::vector<Example>& examples, Eigen::Index width) {
  Eigen::ArrayXd sum = Eigen::ArrayXd::Zero(width);
  Eigen::ArrayXd squares = sum;
  double count = 0;
  for (const auto& [vector, pos] : examples) {
    if (!is_content(pos)) continue;
    sum += vector.array().cast<double>();
    squares += vector.array().cast<double>().square();
    ++count;
  }
  constexpr double fewest = 50;
  if (count < fewest) return {Eigen::ArrayXf::Zero(width), Eigen::ArrayXf::Ones(width)};
  const Eigen::ArrayXd mean = sum / count;
  return {mean.cast<float>(), (squares / count - mean.square()).max(1e-12).rsqrt().cast<float>()};
}

/// Logistic regression by stochastic gradient descent. Each vector ends with a 1, for the bias.
Weights train_probe(const std::vector<Example>& examples) {
  constexpr int passes = 4;
  constexpr float first_step = 0.004F;
  const auto size = examples.front().vector.size();
  Weights weights = Weights::Zero(known_pos_count, size);
  const auto all_steps = static_cast<float>(passes * examples.size());
  float steps = 0;
  for (int pass = 0; pass < passes; ++pass) {
    for (const auto index : order_by_hash(examples.size(), [&](std::size_t index) { return hash_of(pass, index); })) {
      const auto& [vector, pos] = examples[index];
      Eigen::Array<float, known_pos_count, 1> error = weights * vector;
      error = (error - error.maxCoeff()).max(-30).exp();
      error /= error.sum();
      error[static_cast<Eigen::Index>(pos)] -= 1;
      const float step = first_step * (1 - steps++ / all_steps);
      for (Eigen::Index row = 0; row < error.size(); ++row) weights.row(row) -= step * error[row] * vector.transpose();
    }
  }
  return weights;
}

/// The principal axes of the content words' directions, by orthogonal iteration.
std::vector<float> find_axes(const std::vector<Example>& examples, const Calibration& calibration) {
  constexpr int iterations = 20;
  constexpr std::size_t most_words = 6000;
  const auto width = std::ssize(calibration.mean);
  std::vector<float> words;
  for (std::size_t index = 0; index < examples.size(); index += examples.size() / most_words + 1) {
    const auto& [vector, pos] = examples[index];
    if (is_content(pos)) std::ranges::copy(direction(vector, calibration), std::back_inserter(words));
  }
  const auto data = Eigen::MatrixXf::Map(words.data(), width, std::ssize(words) / width);
  const Eigen::MatrixXf spread = data * data.transpose();
  const Eigen::MatrixXf start = Eigen::MatrixXf::Identity(width, sketch_size);
  Eigen::MatrixXf axes = start;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    axes = (spread * axes).householderQr().householderQ() * start;
  }
  return {axes.data(), axes.data() + axes.size()};
}

Calibration learn(std::vector<Example> examples, const Embedder& embedder, bool standardise) {
  const auto width = static_cast<Eigen::Index>(embedder.width());
  const auto [mean, scale] = spread_of(examples, width);

  Calibration calibration{std::vector(embedder.width(), 0.0F), std::vector(embedder.width(), 1.0F), {}};
  if (standardise) calibration = {{mean.begin(), mean.end()}, {scale.begin(), scale.end()}, {}};
  calibration.axes = find_axes(examples, calibration);
  if (!std::ranges::contains(examples, Pos::function, &Example::pos)) return calibration;

  for (auto& example : examples) {
    Eigen::VectorXf input(width + 1);
    input << ((example.vector.array() - mean) * scale).matrix(), 1;
    example.vector = input;
  }
  // With the standardising folded in, the probe takes the encoder's own vectors.
  Weights weights = train_probe(examples);
  weights.leftCols(width) *= scale.matrix().asDiagonal();
  weights.col(width) -= weights.leftCols(width) * mean.matrix();
  calibration.probe.assign(weights.data(), weights.data() + weights.size());
  return calibration;
}

}  // namespace

Calibration calibrate(const std::vector<inventory::TaggedSentence>& sentences, const Embedder& embedder,
                      bool standardise) {
  return learn(encode_sample(sentences, embedder), embedder, standardise);
}

Calibration calibrate(const std::vector<Context>& contexts, const Embedder& embedder, bool standardise) {
  return learn(encode(contexts, {}, embedder), embedder, standardise);
}

std::vector<float> direction(std::span<const float> vector, const Calibration& calibration) {
  std::vector<float> unit(vector.size());
  for (std::size_t at = 0; at < unit.size(); ++at) {
    unit[at] = (vector[at] - calibration.mean[at]) * calibration.scale[at];
  }
  maths::normalise(unit);
  return unit;
}

}  // namespace sensedrift::senses
