#include "shell/formats.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <ctime>

#include "base/numbers.h"
#include "filesystem/file_system.h"

namespace mrlab::shell {
namespace {

std::string time_text(std::int64_t time_ms, const char* pattern,
                      std::tm* (*split)(const std::time_t*, std::tm*)) {
  const std::time_t seconds = time_ms / 1000;
  std::tm parts{};
  split(&seconds, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), pattern, &parts)};
}

}  // namespace

std::string binary_size(std::int64_t bytes, std::string_view unit, int decimals) {
  if (bytes < 1024) return fmt::format("{}{}{}", bytes, unit.empty() ? "" : " ", unit);
  constexpr std::string_view prefixes = " KMGTPE";
  int power = 1;
  while (power < 6 && bytes >> (10 * power) >= 1024) ++power;
  const std::int64_t step = std::int64_t{1} << (10 * power);
  if (bytes % step == 0) return fmt::format("{} {}{}", bytes / step, prefixes[power], unit);
  // Java rounds a half up, where fmt rounds it to even.
  const double scale = std::pow(10, decimals);
  const double rounded = std::round(ratio(bytes, step) * scale) / scale;
  if (rounded >= 1024) return fmt::format("{:.{}f} {}{}", 1.0, decimals, prefixes[power + 1], unit);
  return fmt::format("{:.{}f} {}{}", rounded, decimals, prefixes[power], unit);
}

std::string size_text(std::int64_t bytes, bool for_humans) {
  return for_humans ? binary_size(bytes) : std::to_string(bytes);
}

std::string local_time(std::int64_t time_ms, const char* pattern) {
  return time_text(time_ms, pattern, ::localtime_r);
}

std::string utc_time(std::int64_t time_ms, const char* pattern) {
  return time_text(time_ms, pattern, ::gmtime_r);
}

std::string java_date(std::int64_t time_ms) { return local_time(time_ms, "%a %b %d %H:%M:%S %Z %Y"); }

std::string log_line(std::string_view source, std::string_view message) {
  const std::int64_t now = now_ms();
  return fmt::format("{},{:03} INFO {}: {}\n", local_time(now, "%F %T"), now % 1000, source, message);
}

}  // namespace mrlab::shell
