// In place of libFuzzer: gives the target each file of a folder.
#include <fmt/core.h>

#include <cstdint>

#include "base/file.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size);

// NOLINTNEXTLINE(bugprone-exception-escape): one that does is the test's failure.
int main(int argc, char** argv) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(argv[argc - 1])) {
    fmt::print(stderr, "{}\n", entry.path().string());
    const std::string bytes = mrlab::read_file(entry.path());
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    ++count;
  }
  return count > 0 ? 0 : 1;
}
