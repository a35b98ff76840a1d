#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <vector>

// Every call that Linux has and POSIX lacks.
namespace mrlab::platform {

std::filesystem::path executable_path();
// The shared libraries of this process, its loader among them.
std::vector<std::filesystem::path> loaded_libraries();
// The cores that this process may use.
int core_count();
std::int64_t modified_ns(const struct stat& status);
void start_writeback(int descriptor, std::int64_t offset, std::int64_t length);
// Where it may.
void widen_pipe(int descriptor, int bytes);
void punch_hole(int descriptor, std::int64_t offset, std::int64_t length);

}  // namespace mrlab::platform
