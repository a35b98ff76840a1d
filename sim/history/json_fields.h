#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdint>
#include <string>

#include "base/limits.h"

// A field that is missing or of another type reads as empty, since every version of Hadoop has other ones.
namespace mrlab::history {

using Json = nlohmann::json;

inline const Json& field(const Json& object, const char* key) {
  static const Json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

inline const Json& list_at(const Json& object, const char* key) {
  static const Json none;
  return field(object, key).is_array() ? field(object, key) : none;
}

// Avro writes text that may be null as {"string": text}.
inline std::string text_at(const Json& object, const char* key) {
  const Json& value =
      field(object, key).is_object() ? field(field(object, key), "string") : field(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

inline std::int64_t number_at(const Json& object, const char* key, std::int64_t otherwise = 0) {
  return field(object, key).is_number_integer() ? field(object, key).get<std::int64_t>() : otherwise;
}

inline std::int64_t time_at(const Json& object, const char* key) {
  constexpr std::int64_t year_2200 = 7'258'118'400'000;
  const std::int64_t ms = number_at(object, key);
  return ms > 0 && ms < year_2200 ? ms : 0;
}

// Too many stays too many.
inline int task_count_at(const Json& object, const char* key) {
  return static_cast<int>(std::clamp<std::int64_t>(number_at(object, key), 0, limits::maps + 1));
}

}  // namespace mrlab::history
