#include "mapreduce/writable.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

namespace mrlab {
std::uint64_t leading_bytes(std::string_view payload) {
  const char* data = payload.data();
  const std::size_t size = payload.size();
  if (size >= 8) return big_endian(load_bytes<std::uint64_t>(data));
  if (size >= 4) {
    const std::uint64_t head = big_endian(load_bytes<std::uint32_t>(data));
    const std::uint64_t tail = big_endian(load_bytes<std::uint32_t>(data + size - 4));
    return head << 32 | tail << (64 - 8 * size);
  }
  std::uint64_t prefix = 0;
  for (std::size_t i = 0; i < size; ++i)
    prefix |= std::uint64_t{static_cast<unsigned char>(data[i])} << (56 - 8 * i);
  return prefix;
}

namespace {

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

std::string_view bytes_payload(Bytes bytes) { return bytes.substr(4); }

template <auto payload>
constexpr WritableType string_type(std::string_view name, void (*append_text)(Bytes, ByteBuffer&)) {
  const auto hash_code = [](Bytes bytes) {
    std::uint32_t hash = 1;
    for (const char byte : payload(bytes))
      hash = 31 * hash + static_cast<std::uint32_t>(static_cast<std::int8_t>(byte));
    return static_cast<std::int32_t>(hash);
  };
  return {name, [](Bytes a, Bytes b) { return payload(a).compare(payload(b)); },
          [](Bytes bytes) { return leading_bytes(payload(bytes)); }, hash_code, append_text};
}

// A type whose prefix is its whole order.
template <auto prefix>
constexpr WritableType scalar_type(std::string_view name, std::int32_t (*hash_code)(Bytes),
                                   void (*append_text)(Bytes, ByteBuffer&)) {
  const auto compare = [](Bytes a, Bytes b) {
    return static_cast<int>(prefix(a) > prefix(b)) - static_cast<int>(prefix(a) < prefix(b));
  };
  return {name, compare, prefix, hash_code, append_text};
}

template <class Bits>
Bits bits_of(Bytes bytes) {
  return big_endian(load_bytes<Bits>(bytes.data()));
}

std::int64_t read_int(Bytes bytes) { return static_cast<std::int32_t>(bits_of<std::uint32_t>(bytes)); }
std::int64_t read_long(Bytes bytes) { return static_cast<std::int64_t>(bits_of<std::uint64_t>(bytes)); }
std::int64_t read_vlong(Bytes bytes) {
  const char* start = bytes.data();
  return read_vint(start);
}

template <auto read>
std::uint64_t integer_order(Bytes bytes) {
  return static_cast<std::uint64_t>(read(bytes)) ^ sign_bit;
}

template <auto read>
constexpr WritableType integer_type(std::string_view name) {
  return scalar_type<integer_order<read>>(
      name, [](Bytes bytes) { return static_cast<std::int32_t>(read(bytes)); },
      [](Bytes bytes, ByteBuffer& out) {
        constexpr int most_digits = 20;
        char* start = out.reserve(most_digits);
        out.grow_to(std::to_chars(start, start + most_digits, read(bytes)).ptr);
      });
}

// Java's Double.toString and Float.toString, with the shortest digits that read back.
template <class Real>
std::string java_text(Real value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  const bool plain = value == 0 || (std::abs(value) >= Real(1e-3) && std::abs(value) < Real(1e7));
  std::array<char, 40> buffer{};
  char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                            plain ? std::chars_format::fixed : std::chars_format::scientific)
                  .ptr;
  const std::string text(buffer.data(), end);
  const std::size_t exponent = text.find('e');
  std::string digits = text.substr(0, exponent);
  if (digits.find('.') == std::string::npos) digits += ".0";
  return plain ? digits : fmt::format("{}E{}", digits, std::stoi(text.substr(exponent + 1)));
}

// Java's Double.compare: -0.0 before 0.0, and NaN last.
template <class Bits>
std::uint64_t real_order(Bytes bytes) {
  const std::uint64_t bits = std::uint64_t{bits_of<Bits>(bytes)} << (64 - 8 * sizeof(Bits));
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

template <class Real, class Bits>
constexpr WritableType real_type(std::string_view name) {
  return scalar_type<real_order<Bits>>(
      name, [](Bytes bytes) { return static_cast<std::int32_t>(bits_of<Bits>(bytes)); },
      [](Bytes bytes, ByteBuffer& out) { out.append(java_text(std::bit_cast<Real>(bits_of<Bits>(bytes)))); });
}

void append_hex(Bytes bytes, ByteBuffer& out) {
  const std::string_view payload = bytes_payload(bytes);
  for (std::size_t i = 0; i < payload.size(); ++i) {
    out.append(fmt::format("{}{:02x}", i == 0 ? "" : " ", static_cast<unsigned char>(payload[i])));
  }
}

}  // namespace

constexpr WritableType text_type =
    string_type<text_payload>("Text", [](Bytes bytes, ByteBuffer& out) { out.append(text_payload(bytes)); });
constexpr WritableType bytes_type = string_type<bytes_payload>("BytesWritable", append_hex);
constexpr WritableType int_type = integer_type<read_int>("IntWritable");
constexpr WritableType long_type = integer_type<read_long>("LongWritable");
constexpr WritableType vlong_type = integer_type<read_vlong>("VLongWritable");
constexpr WritableType float_type = real_type<float, std::uint32_t>("FloatWritable");
constexpr WritableType double_type = real_type<double, std::uint64_t>("DoubleWritable");
constexpr WritableType boolean_type = scalar_type<leading_bytes>(
    "BooleanWritable", [](Bytes bytes) { return bytes[0] != 0 ? 0 : 1; },
    [](Bytes bytes, ByteBuffer& out) { out.append(bytes[0] != 0 ? "true" : "false"); });
constexpr WritableType null_type =
    scalar_type<leading_bytes>("NullWritable", [](Bytes) { return 0; }, [](Bytes, ByteBuffer&) {});

std::string java_text_of(double value) { return java_text(value); }

bool WritableType::is_well_formed(Bytes bytes) const {
  if (this == &text_type || this == &vlong_type) {
    std::array<char, max_vint_size> start{};
    bytes.copy(start.data(), start.size());
    const char* end = start.data();
    const std::int64_t number = read_vint(end);
    const std::int64_t rest = std::ssize(bytes) - (end - start.data());
    return rest >= 0 && rest == (this == &text_type ? number : 0);
  }
  if (this == &bytes_type) return bytes.size() >= 4;
  if (this == &int_type || this == &float_type) return bytes.size() == 4;
  if (this == &long_type || this == &double_type) return bytes.size() == 8;
  return bytes.size() == (this == &boolean_type ? 1 : 0);
}

std::string WritableType::text_of(Bytes bytes) const {
  if (this == &text_type) return std::string(text_payload(bytes));
  ByteBuffer text;
  append_text(bytes, text);
  return std::string(text.view());
}

}  // namespace mrlab
