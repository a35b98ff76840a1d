#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands.h"

// The commands that label, hand out, compare, vary and check runs.
namespace mrlab::cli {

void relabel(const std::string& run, const std::optional<std::string>& name,
             const std::optional<std::string>& note);
// The file's ending chooses the format: .json, .svg, or any other for a recording.
void export_to(const std::string& run, const std::string& file, bool with_code, bool with_input);
void import_from(const std::string& file);

void compare(const std::string& first, const std::string& second, bool json);

struct SweepOptions {
  RunOptions run;
  std::vector<std::string> axes;
  std::optional<std::string> csv;
  std::vector<int> kept_points;  // counted from 1
};
void sweep(const SweepOptions& options);

// `trusts` answers the question whether to run code from elsewhere.
void check(const std::string& run, bool json, bool trusts);

}  // namespace mrlab::cli
