#include <Eigen/Core>
#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/base/vitals.hpp"
#include "sensedrift/encoder/backends.hpp"

namespace sensedrift::encoder {
namespace {

using config::Device;
using config::Precision;

bool has_gpu_driver() { return std::filesystem::exists("/dev/nvidiactl") || std::filesystem::exists("/dev/dxg"); }

const CudaSupport& cuda() { return *reinterpret_cast<const CudaSupport* (*)()>(plugin_entry("cuda"))(); }

/// Why no GPU can be used, or nothing if one can.
std::string gpu_obstacle(const Request& request) {
  if (request.precision == Precision::int8) return "int8 runs only on CPUs";
  if (!has_plugin("cuda")) return "this copy was built without CUDA (SENSEDRIFT_CUDA=1 ./run build adds it)";
  return cuda().obstacle(request);
}

std::unique_ptr<Encoder> announced(std::unique_ptr<Encoder> encoder, const std::string& card = {}) {
  change_vitals([&](Vitals& own) { own.device = encoder->device() + card; });
  return encoder;
}

/// The variance of an encoder's errors as a share of the vectors' own, in the mean dimension.
float noise_of(const Encoder& encoder, const Encoder& reference, const Batch& sample) {
  const auto matrix_of = [&](const Encoder& own) -> Eigen::ArrayXXf {
    const auto vectors = own.encode(sample);
    return Eigen::ArrayXXf::Map(vectors.data(), std::ssize(vectors) / std::ssize(sample.targets),
                                std::ssize(sample.targets));
  };
  const auto expected = matrix_of(reference);
  const Eigen::ArrayXf mean = expected.rowwise().mean();
  return ((matrix_of(encoder) - expected).square().rowwise().sum() /
          (expected.colwise() - mean).square().rowwise().sum())
      .mean();
}

}  // namespace

std::unique_ptr<Encoder> load_on_device(const Request& request, const Loader& load) {
  constexpr float most_noise = 0.002F;  // bert-base-uncased has 0.001, and XLM-R 0.01
  const auto in = [&](Precision precision) {
    auto own = request;
    own.precision = precision;
    return own;
  };
  auto reference = load_on_cpu(in(Precision::fp32));
  const bool is_automatic = request.precision == Precision::automatic;
  std::unique_ptr<Encoder> encoder;
  if (is_automatic && !request.sample.targets.empty()) {
    try {
      auto trial = load(in(Precision::fp8));
      if (noise_of(*trial, *reference, request.sample) <= most_noise) encoder = std::move(trial);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): this card has no fp8
    }
  }
  if (!encoder) encoder = load(is_automatic ? in(Precision::fp16) : request);
  return checked_against(std::move(encoder), std::move(reference));
}

std::unique_ptr<Encoder> load(const Request& request) {
  if (request.device == Device::cuda || (request.device == Device::automatic && has_gpu_driver())) {
    const auto obstacle = gpu_obstacle(request);
    if (obstacle.empty()) return announced(load_on_device(request, cuda().load), ", " + cuda().card(request));
    if (request.device == Device::cuda) {
      throw InputError{fmt::format("cannot use a GPU: {}.", obstacle), "--device cpu runs without one."};
    }
    if (request.local_rank == 0) note(fmt::format("Using the CPU: {}.", obstacle));
  }
  return announced(load_on_cpu(request));
}

}  // namespace sensedrift::encoder
