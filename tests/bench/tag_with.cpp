// `sensedrift tag` with another encoder, so that benchmarks can take the product's path with any vectors.
//
//   tag_with RUN nothing          one that costs nothing, like a GPU of endless speed
//   tag_with RUN list             the same, and prints each sentence: its pieces, a tab, its targets' rows
//   tag_with RUN replay LIST FILE float32 vectors from a file, one for each target of such a list
//   tag_with RUN simulated        the GPU backend in its default precision, run on the CPU
#include <cstring>
#include <iostream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sensedrift/base/files.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/config/files.hpp"
#include "sensedrift/pipeline/stages.hpp"
#include "simulated_gpu.hpp"

namespace sensedrift {
namespace {

using encoder::Batch;

/// A line for each sentence.
std::vector<std::string> lines_of(const Batch& batch) {
  std::vector<std::string> lines;
  auto target = batch.targets.begin();
  for (std::size_t next = 1; next < batch.starts.size(); ++next) {
    const auto start = batch.starts[next - 1];
    auto& line = lines.emplace_back(
        fmt::format("{}\t", fmt::join(batch.pieces.begin() + start, batch.pieces.begin() + batch.starts[next], " ")));
    for (; target != batch.targets.end() && target->begin < batch.starts[next]; ++target) {
      line += fmt::format("{}:{} ", target->begin - start, target->end - start);
    }
  }
  return lines;
}

class Stand : public encoder::Encoder {
 public:
  [[nodiscard]] bool is_on_host() const override { return false; }
  [[nodiscard]] std::size_t batch_pieces() const override { return 32'768; }
  [[nodiscard]] std::string device() const override { return "stand-in"; }
};

class Nothing final : public Stand {
 public:
  explicit Nothing(bool lists) : lists_{lists} {}

  [[nodiscard]] std::vector<float> encode(const Batch& /*batch*/) const override {
    throw std::logic_error{"no vectors"};
  }

  /// The numbers vary, so that they are as hard to sort and to compress as real ones.
  [[nodiscard]] Measurer measurer(encoder::Gauge gauge) const override {
    return [this, gauge](const Batch& batch, const encoder::Questions& questions) {
      if (lists_) fmt::print("{}\n", fmt::join(lines_of(batch), "\n"));
      encoder::Measures measures{questions, gauge};
      std::ranges::fill(measures.lengths, 1);
      std::uint32_t state = 1;
      for (auto* values : {&measures.common, &measures.own}) {
        for (auto& value : *values) value = static_cast<float>((state += 0x9E37'79B9U) >> 8U) * 0x1p-25F;
      }
      for (auto& value : measures.vectors) value = static_cast<std::int8_t>((state += 0x9E37'79B9U) >> 24U);
      return measures;
    };
  }

 private:
  bool lists_;
};

class Replay final : public Stand {
 public:
  Replay(const std::string& list, const std::string& vectors, std::size_t width) : file_{vectors} {
    const auto text = read_file(list);
    auto rest = file_.bytes();
    for (const auto line : split(text, "\n")) {
      const auto size = static_cast<std::size_t>(std::ranges::count(line, ':')) * width * sizeof(float);
      vectors_[line] = rest.substr(0, size);
      rest = rest.substr(size);
    }
  }

  [[nodiscard]] std::vector<float> encode(const Batch& batch) const override {
    std::string bytes;
    for (const auto& line : lines_of(batch)) bytes += vectors_.at(line);
    std::vector<float> vectors(bytes.size() / sizeof(float));
    std::memcpy(vectors.data(), bytes.data(), bytes.size());
    return vectors;
  }

 private:
  MappedFile file_;
  StringMap<std::string_view> vectors_;
};

void tag_with(const std::vector<std::string>& words) {
  const auto load = [&](const encoder::Request& request) -> std::unique_ptr<encoder::Encoder> {
    const auto& kind = words.at(1);
    if (kind == "replay") {
      return std::make_unique<Replay>(words.at(2), words.at(3), encoder::read_shape(request.model).width);
    }
    if (kind == "simulated") return testing::load_simulated(request);
    return std::make_unique<Nothing>(kind == "list");
  };
  auto values = config::read_values(store::RunFolder{words.at(0)}.settings());
  values.set("out", words.at(0), ".");
  ranks::World world;
  pipeline::Study study{config::Settings{values}, world.placement(), load};
  pipeline::tag(study, world);
}

}  // namespace
}  // namespace sensedrift

int main(int count, char** words) {
  try {
    sensedrift::tag_with({words + 1, words + count});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
