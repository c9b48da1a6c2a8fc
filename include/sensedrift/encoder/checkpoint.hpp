#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sensedrift/base/files.hpp"

namespace sensedrift::encoder {

/// Row-major.
struct Matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<float> values;
};

/// A matrix that stays in its file. Of a vocabulary of 250,000 pieces a corpus touches few rows.
class MappedMatrix {
 public:
  void copy_row(std::size_t row, float* out) const;
  [[nodiscard]] Matrix whole() const;

 private:
  friend class Checkpoint;

  MappedFile file_;
  const char* bytes_ = nullptr;
  std::string type_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
};

/// A model.safetensors file. Safe to share among threads.
class Checkpoint {
 public:
  explicit Checkpoint(std::filesystem::path file);

  /// `name` is without the prefix "bert." or "roberta.". A tensor of another size is an InputError.
  [[nodiscard]] MappedMatrix mapped(const std::string& name, std::size_t rows, std::size_t columns) const;
  [[nodiscard]] Matrix matrix(const std::string& name, std::size_t rows, std::size_t columns) const {
    return mapped(name, rows, columns).whole();
  }

  [[nodiscard]] std::vector<float> vector(const std::string& name, std::size_t size) const {
    return matrix(name, 1, size).values;
  }

  /// The length of a tensor's first dimension.
  [[nodiscard]] std::size_t rows(const std::string& name) const { return find(name).rows; }

 private:
  struct Tensor {
    std::string type;
    std::size_t rows = 0;
    std::uint64_t begin = 0;  ///< Bytes into the file.
    std::uint64_t end = 0;
  };

  [[nodiscard]] const Tensor& find(const std::string& name) const;
  [[noreturn]] void reject(const std::string& cause) const;

  std::filesystem::path file_;
  std::map<std::string, Tensor> tensors_;
};

}  // namespace sensedrift::encoder
