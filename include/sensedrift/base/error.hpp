#pragma once

#include <stdexcept>
#include <string>

namespace sensedrift {

/// A fault in what the user gave us: exit status 2. Every other exception means status 1.
class InputError : public std::runtime_error {
 public:
  /// `cause` names the file and the place; `remedy` says how to carry on.
  InputError(const std::string& cause, const std::string& remedy) : std::runtime_error{cause + "\n       " + remedy} {}

  /// For a message that is already whole, such as one that another rank sent.
  explicit InputError(const std::string& message) : std::runtime_error{message} {}
};

}  // namespace sensedrift
