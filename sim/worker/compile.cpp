#include "worker/compile.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <cstdlib>

#include "base/installed.h"
#include "process/child_process.h"
#include "runtime/job.h"

namespace mrlab::worker {
namespace {

constexpr int longest_compile_seconds = 300;

// An error inside the API's templates is caused by the line of the learner's file that needed them.
std::string first_error(std::string_view output, const std::string& file_name) {
  std::string_view caller;
  for (const std::string_view line : split(output, '\n')) {
    if (line.starts_with(file_name) && line.find("required from here") != std::string_view::npos)
      caller = line.substr(0, line.find(' ') + 1);
    const std::size_t error = line.find("error: ");
    if (error == std::string_view::npos) continue;
    return line.starts_with(file_name) || caller.empty() ? std::string(line)
                                                         : fmt::format("{}{}", caller, line.substr(error));
  }
  return std::string(output.substr(0, output.find('\n')));
}

}  // namespace

Path worker_executable() { return installed_program("mrlab-worker"); }

Path compile(const std::string& file_name, const std::string& source, const Path& cache_folder,
             const Monitor& monitor) {
  // Another build of the worker may have another API.
  const std::string identity =
      fmt::format("{}\n{}", File::open(worker_executable()).version().modified_ns, source);
  const XXH128_hash_t hash = XXH3_128bits(identity.data(), identity.size());
  Path library =
      std::filesystem::absolute(cache_folder) / fmt::format("{:016x}{:016x}.so", hash.high64, hash.low64);
  if (std::filesystem::exists(library)) return library;

  make_folders(cache_folder);
  const TemporaryFolder folder(cache_folder, "compile-");
  const std::string name = "./" + Path(file_name).filename().string();
  File::create(folder.path() / name).write_at(0, source);
  const Path headers = installed_prefix() / "include/mrlab";
  const char* compiler = std::getenv("CXX");
  std::string output;
  const auto collect = [&](std::string_view bytes) { output += bytes; };
  int status = 0;
  try {
    status = ChildProcess({{compiler != nullptr ? compiler : "c++", "-std=c++20", "-O2", "-shared", "-fPIC",
                            "-I", headers, "-x", "c++", name, "-o", "job.so"},
                           folder.path(),
                           {{"LC_ALL", "C"}},
                           longest_compile_seconds,
                           64 << 20,
                           &monitor,
                           collect,
                           collect})
                 .finish();
  } catch (const Cancelled&) {
    throw;
  } catch (const std::runtime_error& error) {
    fail("cannot compile {}, which needs a C++20 compiler such as g++: {}", file_name, error.what());
  }
  if (status != 0) fail("cannot compile {}: {}", file_name, first_error(output, name));
  File::open(folder.path() / "job.so").sync();
  move_file(folder.path() / "job.so", library);
  return library;
}

}  // namespace mrlab::worker
