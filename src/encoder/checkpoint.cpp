#include "sensedrift/encoder/checkpoint.hpp"

#include <Eigen/Core>
#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/io/json.hpp"

namespace sensedrift::encoder {
namespace {

/// Older checkpoints say "bert.….LayerNorm.gamma" for "….LayerNorm.weight".
std::string usual_name(std::string name) {
  if (name.starts_with("bert.")) name.erase(0, 5);
  if (name.ends_with(".gamma")) name.replace(name.size() - 5, 5, "weight");
  if (name.ends_with(".beta")) name.replace(name.size() - 4, 4, "bias");
  return name;
}

template <class Number>
std::vector<float> read_numbers(std::istream& stream, std::size_t count) {
  std::vector<Number> numbers(count);
  stream.read(reinterpret_cast<char*>(numbers.data()), static_cast<std::streamsize>(count * sizeof(Number)));
  if constexpr (std::is_same_v<Number, float>) {
    return numbers;
  } else {
    return {numbers.begin(), numbers.end()};
  }
}

}  // namespace

Checkpoint::Checkpoint(std::filesystem::path file) : file_{std::move(file)} {
  constexpr std::uint64_t largest_header = 100'000'000;  // the format's own limit
  auto stream = open_input(file_);
  const auto size = std::filesystem::file_size(file_);
  std::uint64_t header_size = 0;
  stream.read(reinterpret_cast<char*>(&header_size), sizeof header_size);
  const auto data_start = sizeof header_size + header_size;
  if (!stream || header_size > largest_header || data_start > size) reject("is no safetensors file");
  std::string header(header_size, '\0');
  stream.read(header.data(), std::ssize(header));
  io::use_json(header, file_, [&](const nlohmann::json& json) {
    for (const auto& [name, tensor] : json.items()) {
      if (name == "__metadata__") continue;
      const std::uint64_t begin = tensor.at("data_offsets").at(0);
      const std::uint64_t end = tensor.at("data_offsets").at(1);
      if (begin > end || end > size - data_start) reject("is cut short");
      const auto& shape = tensor.at("shape");
      tensors_[usual_name(name)] = {tensor.at("dtype"), shape.empty() ? 1 : shape.at(0).get<std::size_t>(),
                                    data_start + begin, data_start + end};
    }
  });
}

void Checkpoint::reject(const std::string& cause) const {
  throw InputError{fmt::format("{} {}.", file_.string(), cause), "Delete the model and fetch or copy it again."};
}

const Checkpoint::Tensor& Checkpoint::find(const std::string& name) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) reject("has no tensor " + name);
  return found->second;
}

Matrix Checkpoint::matrix(const std::string& name, std::size_t rows, std::size_t columns) const {
  const auto& [type, stored_rows, begin, end] = find(name);
  if (type != "F32" && type != "F16" && type != "BF16") reject(fmt::format("has {} as {}, not floats", name, type));
  const auto count = rows * columns;
  if (end - begin != count * (type == "F32" ? 4 : 2)) {
    reject(fmt::format("has a {} that does not fit config.json", name));
  }
  auto stream = open_input(file_);
  stream.seekg(static_cast<std::streamoff>(begin));
  const auto read = type == "F32"   ? read_numbers<float>
                    : type == "F16" ? read_numbers<Eigen::half>
                                    : read_numbers<Eigen::bfloat16>;
  return {rows, columns, read(stream, count)};
}

}  // namespace sensedrift::encoder
