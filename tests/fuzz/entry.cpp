// libFuzzer's entry, for the target that MRLAB_FUZZ_TARGET names.
#include <cstdint>
#include <map>
#include <stdexcept>

#include "base/environment.h"
#include "fuzz/targets.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace mrlab::fuzz;
  static const std::map<std::string, void (*)(std::string_view)> targets = {
      {"shell", shell},     {"key-fields", key_fields}, {"worker", worker},
      {"history", history}, {"recording", recording},   {"typed", typed}};
  static const auto target = targets.at(mrlab::variable_or("MRLAB_FUZZ_TARGET", ""));
  try {
    target({reinterpret_cast<const char*>(bytes), size});
  } catch (const std::runtime_error&) {
    return 0;
  }
  return 0;
}
