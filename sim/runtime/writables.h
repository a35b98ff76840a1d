#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>

#include "mapreduce/writable.h"

// The types that a job's keys and values may have, each serialized as the Hadoop class of the same name.
namespace mrlab {

// Text and Binary are views: one that a job is given is valid until it asks for the next.
using Text = std::string_view;
using Int = std::int32_t;
using Long = std::int64_t;
using Float = float;
using Double = double;
using Boolean = bool;
struct VLong {
  std::int64_t value;
};
struct Binary {  // BytesWritable
  std::string_view bytes;
};
struct Null {};

// write() returns the end of what it wrote, at most most_bytes() on.
template <class T>
struct Writable;

template <class T, class Bits, const WritableType& Type>
struct FixedSizeWritable {
  static constexpr const WritableType* type = &Type;
  static constexpr std::size_t most_bytes(T /*value*/) { return sizeof(Bits); }
  static char* write(char* to, T value) {
    if constexpr (std::is_floating_point_v<T>) {
      // Java writes every NaN alike.
      if (std::isnan(value)) value = std::numeric_limits<T>::quiet_NaN();
    }
    return store_bytes(to, big_endian(std::bit_cast<Bits>(value)));
  }
  static T read(Bytes bytes) { return std::bit_cast<T>(big_endian(load_bytes<Bits>(bytes.data()))); }
};

template <>
struct Writable<Int> : FixedSizeWritable<Int, std::uint32_t, int_type> {};
template <>
struct Writable<Long> : FixedSizeWritable<Long, std::uint64_t, long_type> {};
template <>
struct Writable<Float> : FixedSizeWritable<Float, std::uint32_t, float_type> {};
template <>
struct Writable<Double> : FixedSizeWritable<Double, std::uint64_t, double_type> {};
template <>
struct Writable<Boolean> : FixedSizeWritable<Boolean, std::uint8_t, boolean_type> {};

template <>
struct Writable<Text> {
  static constexpr const WritableType* type = &text_type;
  static std::size_t most_bytes(Text text) { return text.size() + max_vint_size; }
  static char* write(char* to, Text text) { return copy_bytes(write_vint(to, std::ssize(text)), text); }
  static Text read(Bytes bytes) { return text_payload(bytes); }
};

template <>
struct Writable<Binary> {
  static constexpr const WritableType* type = &bytes_type;
  static std::size_t most_bytes(Binary binary) { return binary.bytes.size() + 4; }
  static char* write(char* to, Binary binary) {
    return copy_bytes(Writable<Int>::write(to, static_cast<Int>(binary.bytes.size())), binary.bytes);
  }
  static Binary read(Bytes bytes) { return {bytes.substr(4)}; }
};

template <>
struct Writable<VLong> {
  static constexpr const WritableType* type = &vlong_type;
  static std::size_t most_bytes(VLong /*number*/) { return max_vint_size; }
  static char* write(char* to, VLong number) { return write_vint(to, number.value); }
  static VLong read(Bytes bytes) {
    const char* start = bytes.data();
    return {read_vint(start)};
  }
};

template <>
struct Writable<Null> {
  static constexpr const WritableType* type = &null_type;
  static std::size_t most_bytes(Null /*nothing*/) { return 0; }
  static char* write(char* to, Null /*nothing*/) { return to; }
  static Null read(Bytes /*bytes*/) { return {}; }
};

}  // namespace mrlab
