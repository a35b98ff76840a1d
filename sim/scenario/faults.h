#pragma once

#include <string>

#include "cluster/fault.h"
#include "scenario/toml_table.h"

// A scenario's [[fault]] tables.
namespace mrlab {

Fault read_fault(const toml::table& source);
// `quoted` turns text into a TOML string.
std::string fault_as_toml(const Fault& fault, std::string (*quoted)(const std::string&));

}  // namespace mrlab
