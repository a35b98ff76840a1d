#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/enum_names.h"
#include "base/error.h"

namespace mrlab {

enum class Severity : std::uint8_t { error, advice };
constexpr auto enum_names(Severity /*tag*/) { return name_list("error", "advice"); }

// A learner's mistake, or a way to do better. docs/diagnosis.md lists the ids.
struct Finding {
  std::string id;
  Severity severity{};
  std::string message;
  std::string evidence;
  std::string fix;
  std::string source_line = {};  // "File.java:21: the code", or just the place
  bool operator==(const Finding&) const = default;
};

// For a terminal.
std::string text_of(std::span<const Finding> findings);

// With lines that another program printed, and what they mean, to show before the message.
class ErrorWithDetail : public Error {
 public:
  ErrorWithDetail(const std::string& message, std::string lines, std::vector<Finding> found = {})
      : Error(message), detail(std::move(lines)), findings(std::move(found)) {}

  std::string detail;
  std::vector<Finding> findings;
};

}  // namespace mrlab
