#pragma once

#include <cstdint>
#include <string>

namespace mrlab {

// The real time, since 1970.
std::int64_t now_ms();
// An environment variable that is empty counts as unset.
std::string variable_or(const char* name, const std::string& otherwise);

}  // namespace mrlab
