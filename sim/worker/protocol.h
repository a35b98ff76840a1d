#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "runtime/driver.h"

// Between mrlab and a worker process, over the worker's standard input and output. A message is a kind, a
// 4-byte length and a body of numbers and byte strings. A worker serves one request: to describe a job, or to
// run one task's map, combine or reduce. Its end of input is the end of the records.
namespace mrlab::worker {

enum class Role : std::uint8_t { describe, map, combine, reduce };

enum class Kind : std::uint8_t {
  // To the worker.
  request,  // a role, the program's state, the task's environment
  lines,    // offset and text, repeated; answered by `mapped`
  records,  // key, value and repeat count, repeated
  // From the worker.
  job,    // its description; an empty body when the program has no more jobs
  key,    // a key, its sort key, its group key and its partition, before the key's first pair
  pairs,  // source, key and value, repeated
  mapped,
  failed,    // the cause
  finished,  // the job's own counters
};

class Writer {
 public:
  explicit Writer(Kind kind) : bytes_(header_size, static_cast<char>(kind)) {}

  Writer& number(std::int64_t value);
  Writer& text(std::string_view value);
  Writer& settings(const Settings& values);
  Writer& counts(const UserCounts& values);
  std::size_t size() const { return bytes_.size(); }
  // The whole message.
  std::string_view finish();

  static constexpr std::size_t header_size = 5;

 private:
  std::string bytes_;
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

 private:
  std::string_view take(std::size_t count);

  std::string_view rest_;
};

// Cuts a stream of bytes into messages.
class Inbox {
 public:
  void add(std::string_view bytes);
  // The next whole message, valid until the next add().
  std::optional<std::pair<Kind, Reader>> next();

 private:
  std::string bytes_;
  std::size_t used_ = 0;
};

[[noreturn]] void fail_broken();

}  // namespace mrlab::worker
