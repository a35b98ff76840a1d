#pragma once

#include <functional>

namespace mrlab {

// Runs a program's work and returns its exit status. A failure is one line on standard error.
int run_program(const std::function<void()>& work);

}  // namespace mrlab
