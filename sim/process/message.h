#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mapreduce/job_code.h"

// Between mrlab and a process that runs a learner's code. A message is a kind, a 4-byte length and a body of
// 8-byte numbers and byte strings, each after its length. All numbers are in this machine's byte order.
namespace mrlab {

class Writer {
 public:
  template <class Kind>
    requires std::is_enum_v<Kind>
  explicit Writer(Kind kind) {
    *bytes_.extend(header_size) = static_cast<char>(kind);
  }

  Writer& number(std::int64_t value);
  Writer& text(std::string_view value);
  Writer& settings(const Settings& values);
  Writer& counts(const UserCounts& values);
  Writer& texts(std::span<const std::string> values);
  // Adds bytes for the caller to set, without a length.
  std::span<char> extend(std::size_t count) { return {bytes_.extend(count), count}; }
  std::span<char> body() { return {bytes_.data() + header_size, bytes_.size() - header_size}; }
  std::size_t size() const { return bytes_.size(); }
  // The whole message.
  std::string_view finish();

  static constexpr std::size_t header_size = 5;

 private:
  ByteBuffer bytes_;
};

// Throws std::runtime_error on a body that is cut short, so that a broken worker only fails its attempt.
class Reader {
 public:
  explicit Reader(std::string_view body) : rest_(body) {}

  bool is_at_end() const { return rest_.empty(); }
  std::int64_t number();
  std::string_view text();
  Settings settings();
  UserCounts counts();
  std::vector<std::string> texts();
  std::string_view take(std::size_t count);
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

// Cuts a stream of bytes into messages.
class Inbox {
 public:
  void add(std::string_view bytes);
  // The next whole message, valid until the next add().
  template <class Kind>
  std::optional<std::pair<Kind, Reader>> next() {
    const std::string_view message = take_message();
    if (message.empty()) return std::nullopt;
    return std::pair(static_cast<Kind>(message[0]), Reader(message.substr(Writer::header_size)));
  }

 private:
  std::string_view take_message();

  std::string bytes_;
  std::size_t used_ = 0;
};

[[noreturn]] void fail_broken();

}  // namespace mrlab
