#pragma once

namespace mrlab::cli {

// Reads the command line of one of mrlab's own commands, and runs it.
void run_own_command(int argc, char** argv);

}  // namespace mrlab::cli
