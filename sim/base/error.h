#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace mrlab {

// A fault that the user can mend. The message is one line and names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// With lines that another program printed, to show before the message.
class ErrorWithDetail : public Error {
 public:
  ErrorWithDetail(const std::string& message, std::string lines) : Error(message), detail(std::move(lines)) {}

  std::string detail;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace mrlab
