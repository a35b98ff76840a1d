#pragma once

#include <map>
#include <string>

#include "runtime/job.h"

namespace mrlab::test {

// By the names that tests/hadoop/Logic.java knows. All but `wordcount` show the order of a key's values.
const std::map<std::string, Job>& parity_jobs();

}  // namespace mrlab::test
