#pragma once

#include <cstdint>
#include <string>

// Numbers and times as Hadoop's tools print them.
namespace mrlab::shell {

// "512", "2.4 K", "128 M"; with the unit "B" and two decimals, "512 B" and "2.44 KB".
std::string binary_size(std::int64_t bytes, std::string_view unit = "", int decimals = 1);
std::string size_text(std::int64_t bytes, bool for_humans);
// These take strftime()'s patterns.
std::string local_time(std::int64_t time_ms, const char* pattern);
std::string utc_time(std::int64_t time_ms, const char* pattern);
// As Java prints a Date.
std::string java_date(std::int64_t time_ms);
// A line of Hadoop's log, with the present time.
std::string log_line(std::string_view source, std::string_view message);

}  // namespace mrlab::shell
