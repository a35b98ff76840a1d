#pragma once

#include <nlohmann/json_fwd.hpp>

#include <optional>

#include "lesson/marks.h"
#include "recording/workspace.h"

namespace mrlab::cli {

using Json = nlohmann::ordered_json;

// `id` is none for a recording outside the workspace.
Json run_as_json(std::optional<RunId> id, const RunSummary& run);
Json findings_as_json(std::span<const Finding> findings);
Json checks_as_json(const Marks& marks);
// Bytes that are not UTF-8 become U+FFFD.
void print_json(const Json& value);
void print_run_as_json(std::optional<RunId> id, const RunSummary& run);

}  // namespace mrlab::cli
