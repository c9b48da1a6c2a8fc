#include "sensedrift/encoder/checkpoint.hpp"

#include <array>
#include <bit>
#include <cstring>

#include <Eigen/Core>
#include <fmt/format.h>

#include "sensedrift/base/error.hpp"
#include "sensedrift/base/files.hpp"
#include "sensedrift/io/json.hpp"

namespace sensedrift::encoder {
namespace {

/// Older checkpoints say "bert.….LayerNorm.gamma" for "….LayerNorm.weight".
std::string usual_name(std::string name) {
  if (name.starts_with("bert.") || name.starts_with("roberta.")) name.erase(0, name.find('.') + 1);
  if (name.ends_with(".gamma")) name.replace(name.size() - 5, 5, "weight");
  if (name.ends_with(".beta")) name.replace(name.size() - 4, 4, "bias");
  return name;
}

/// The file does not align its numbers.
template <class Number>
void convert(const char* bytes, std::size_t count, float* out) {
  for (std::size_t at = 0; at < count; ++at) {
    std::array<char, sizeof(Number)> raw{};
    std::memcpy(raw.data(), bytes + at * raw.size(), raw.size());
    out[at] = static_cast<float>(std::bit_cast<Number>(raw));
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

MappedMatrix Checkpoint::mapped(const std::string& name, std::size_t rows, std::size_t columns) const {
  const auto& [type, stored_rows, begin, end] = find(name);
  if (type != "F32" && type != "F16" && type != "BF16") reject(fmt::format("has {} as {}, not floats", name, type));
  const auto count = rows * columns;
  if (end - begin != count * (type == "F32" ? 4 : 2)) {
    reject(fmt::format("has a {} that does not fit config.json", name));
  }
  MappedMatrix matrix;
  matrix.file_ = MappedFile{file_};  // anew, so that the pages of a tensor are given back with it
  matrix.bytes_ = matrix.file_.bytes().substr(begin).data();
  matrix.type_ = type;
  matrix.rows_ = rows;
  matrix.columns_ = columns;
  return matrix;
}

void MappedMatrix::copy_row(std::size_t row, float* out) const {
  if (type_ == "F32") {
    std::memcpy(out, bytes_ + row * columns_ * sizeof(float), columns_ * sizeof(float));
  } else {
    (type_ == "F16" ? convert<Eigen::half> : convert<Eigen::bfloat16>)(bytes_ + row * columns_ * 2, columns_, out);
  }
}

Matrix MappedMatrix::whole() const {
  Matrix matrix{rows_, columns_, std::vector<float>(rows_ * columns_)};
  for (std::size_t row = 0; row < rows_; ++row) copy_row(row, &matrix.values[row * columns_]);
  return matrix;
}

}  // namespace sensedrift::encoder
