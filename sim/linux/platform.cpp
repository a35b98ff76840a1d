#include "base/platform.h"

#include <fcntl.h>
#include <link.h>
#include <sched.h>
#include <sys/stat.h>

namespace mrlab::platform {

std::filesystem::path executable_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::vector<std::filesystem::path> loaded_libraries() {
  std::vector<std::filesystem::path> libraries;
  const auto add = [](dl_phdr_info* library, std::size_t /*size*/, void* all) {
    if (library->dlpi_name[0] == '/')
      static_cast<decltype(libraries)*>(all)->emplace_back(library->dlpi_name);
    return 0;
  };
  ::dl_iterate_phdr(add, &libraries);
  return libraries;
}

int core_count() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::int64_t modified_ns(const struct stat& status) {
  return status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
}

void start_writeback(int descriptor, std::int64_t offset, std::int64_t length) {
  ::sync_file_range(descriptor, offset, length, SYNC_FILE_RANGE_WRITE);
}

void widen_pipe(int descriptor, int bytes) { ::fcntl(descriptor, F_SETPIPE_SZ, bytes); }

void punch_hole(int descriptor, std::int64_t offset, std::int64_t length) {
  ::fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, length);
}

}  // namespace mrlab::platform
