#pragma once

#include <fmt/ranges.h>
#include <sqlite3.h>

#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/enum_names.h"
#include "base/error.h"
#include "base/utf8.h"
#include "kernel/time.h"

// How each type of field is stored. Bulk rows go through SQLite's own calls: SQLiteCpp shares a pointer for
// every cell, which doubles the time to open a run.
namespace mrlab::sql {

template <class T>
struct Value;

template <std::integral T>
struct Value<T> {
  static constexpr std::string_view type = "INTEGER";
  static void bind(sqlite3_stmt* statement, int index, T value) {
    sqlite3_bind_int64(statement, index, value);
  }
  static T read(sqlite3_value* cell) { return static_cast<T>(sqlite3_value_int64(cell)); }
};

template <>
struct Value<double> {
  static constexpr std::string_view type = "REAL";
  static void bind(sqlite3_stmt* statement, int index, double value) {
    sqlite3_bind_double(statement, index, value);
  }
  static double read(sqlite3_value* cell) { return sqlite3_value_double(cell); }
};

template <>
struct Value<SimTime> {
  static constexpr std::string_view type = "INTEGER";
  static void bind(sqlite3_stmt* statement, int index, SimTime time) {
    sqlite3_bind_int64(statement, index, time.count());
  }
  static SimTime read(sqlite3_value* cell) { return SimTime(sqlite3_value_int64(cell)); }
};

inline std::string_view bytes_of(sqlite3_value* cell) {
  const auto* bytes = static_cast<const char*>(sqlite3_value_blob(cell));
  return {bytes, static_cast<std::size_t>(sqlite3_value_bytes(cell))};
}

// A job's keys and lines may be any bytes. Those that are not UTF-8 are stored as blobs.
template <>
struct Value<std::string> {
  static constexpr std::string_view type = "TEXT";
  static void bind(sqlite3_stmt* statement, int index, const std::string& text) {
    if (is_utf8(text)) {
      sqlite3_bind_text64(statement, index, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8);
    } else {
      sqlite3_bind_blob64(statement, index, text.data(), text.size(), SQLITE_STATIC);
    }
  }
  static std::string read(sqlite3_value* cell) { return std::string(bytes_of(cell)); }
};

template <class E>
  requires std::is_enum_v<E>
struct Value<E> {
  static constexpr std::string_view type = "TEXT";
  static void bind(sqlite3_stmt* statement, int index, E value) {
    const std::string_view name = name_of(value);
    sqlite3_bind_text64(statement, index, name.data(), name.size(), SQLITE_STATIC, SQLITE_UTF8);
  }
  static E read(sqlite3_value* cell) {
    const std::optional<E> value = from_name<E>(bytes_of(cell));
    if (!value) fail("it holds an unknown name, {}", printable(bytes_of(cell), 40));
    return *value;
  }
};

// A JSON array, for SQLite's json_each().
template <>
struct Value<std::vector<int>> {
  static constexpr std::string_view type = "TEXT";
  static void bind(sqlite3_stmt* statement, int index, const std::vector<int>& ids) {
    const std::string text = fmt::format("[{}]", fmt::join(ids, ","));
    sqlite3_bind_text64(statement, index, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
  }
  static std::vector<int> read(sqlite3_value* cell) {
    const std::string_view text = bytes_of(cell);
    std::vector<int> ids;
    for (const char* at = text.data(); text.data() + text.size() - at > 2;) {
      const auto [end, error] = std::from_chars(at + 1, text.data() + text.size(), ids.emplace_back());
      if (error != std::errc()) fail("it holds a broken list, {}", printable(text, 40));
      at = end;
    }
    return ids;
  }
};

template <class T>
struct Value<std::optional<T>> {
  static constexpr std::string_view type = Value<T>::type;
  static void bind(sqlite3_stmt* statement, int index, const std::optional<T>& value) {
    if (value) {
      Value<T>::bind(statement, index, *value);
    } else {
      sqlite3_bind_null(statement, index);
    }
  }
  static std::optional<T> read(sqlite3_value* cell) {
    if (sqlite3_value_type(cell) == SQLITE_NULL) return std::nullopt;
    return Value<T>::read(cell);
  }
};

}  // namespace mrlab::sql
