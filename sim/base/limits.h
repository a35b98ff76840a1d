#pragma once

#include <cstdint>

// Past these, mrlab refuses a job. docs/limits.md lists them for users.
namespace mrlab::limits {

inline constexpr int jobs = 100;  // in one run
inline constexpr int java_sources = 2'000;
inline constexpr int faults = 10'000;
inline constexpr int nodes = 10'000;
inline constexpr int maps = 100'000;
inline constexpr int reduces = 10'000;
inline constexpr std::int64_t segments = 4'000'000;  // maps x reduces, and spills x reduces
inline constexpr std::int64_t estimated_segments = 200'000'000;
inline constexpr std::int64_t estimated_operations = 1'000'000;
inline constexpr std::int64_t spills = 200'000;
inline constexpr std::int64_t blocks = 500'000;  // stored, and read by all maps together
inline constexpr std::int64_t record_bytes = std::int64_t{128} << 20;
inline constexpr std::int64_t input_bytes = std::int64_t{100} << 30;  // of a run, and of one HDFS file
inline constexpr std::int64_t full_bytes = std::int64_t{100} << 40;   // that a sample stands for
inline constexpr std::int64_t scenario_bytes = std::int64_t{16} << 20;

}  // namespace mrlab::limits
