#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/installation.hpp"
#include "sensedrift/base/progress.hpp"
#include "sensedrift/encoder/backends.hpp"

namespace sensedrift::encoder {
namespace {

using config::Device;
using config::Precision;

bool has_gpu_driver() { return std::filesystem::exists("/dev/nvidiactl") || std::filesystem::exists("/dev/dxg"); }

const CudaSupport& cuda() { return *reinterpret_cast<const CudaSupport* (*)()>(plugin_entry("cuda"))(); }

/// Why no GPU can be used, or nothing if one can.
std::string gpu_obstacle(Precision precision) {
  if (precision == Precision::int8) return "int8 runs only on CPUs";
  if (!has_plugin("cuda")) return "this copy was built without CUDA (SENSEDRIFT_CUDA=1 ./run build adds it)";
  if (cuda().count_devices() == 0) return "CUDA finds no GPU (check nvidia-smi and CUDA_VISIBLE_DEVICES)";
  return {};
}

std::unique_ptr<Encoder> load_on_gpu(const Request& request) {
  auto on_cpu = request;
  on_cpu.precision = Precision::fp32;
  return checked_against(cuda().load(request, request.local_rank % cuda().count_devices()), load_on_cpu(on_cpu));
}

}  // namespace

std::unique_ptr<Encoder> load(const Request& request) {
  if (request.device == Device::cuda || (request.device == Device::automatic && has_gpu_driver())) {
    const auto obstacle = gpu_obstacle(request.precision);
    if (obstacle.empty()) return load_on_gpu(request);
    if (request.device == Device::cuda) {
      throw InputError{fmt::format("cannot use a GPU: {}.", obstacle), "--device cpu runs without one."};
    }
    if (request.local_rank == 0) note(fmt::format("Using the CPU: {}.", obstacle));
  }
  return load_on_cpu(request);
}

}  // namespace sensedrift::encoder
