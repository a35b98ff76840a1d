#include "process/message.h"

#include <utility>

#include "base/byte_buffer.h"
#include "base/limits.h"

namespace mrlab {

void fail_broken() {
  throw std::runtime_error("the worker sent a broken message; the job's code may have overwritten memory");
}

Writer& Writer::number(std::int64_t value) {
  store_bytes(bytes_.extend(sizeof value), value);
  return *this;
}

Writer& Writer::text(std::string_view value) {
  number(std::ssize(value));
  bytes_.append(value);
  return *this;
}

Writer& Writer::settings(const Settings& values) {
  number(std::ssize(values));
  for (const auto& [key, value] : values) text(key).text(value);
  return *this;
}

Writer& Writer::counts(const UserCounts& values) {
  number(std::ssize(values));
  for (const auto& [name, amount] : values) text(name.first).text(name.second).number(amount);
  return *this;
}

Writer& Writer::texts(std::span<const std::string> values) {
  number(std::ssize(values));
  for (const std::string& value : values) text(value);
  return *this;
}

std::string_view Writer::finish() {
  store_bytes(bytes_.data() + 1, static_cast<std::uint32_t>(bytes_.size() - header_size));
  return bytes_.view();
}

std::string_view Reader::take(std::size_t count) {
  if (count > rest_.size()) fail_broken();
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

std::int64_t Reader::number() { return load_bytes<std::int64_t>(take(sizeof(std::int64_t)).data()); }

std::string_view Reader::text() { return take(number()); }

Settings Reader::settings() {
  Settings values;
  for (std::int64_t left = number(); left > 0; --left) {
    const std::string key(text());
    values[key] = text();
  }
  return values;
}

UserCounts Reader::counts() {
  UserCounts values;
  for (std::int64_t left = number(); left > 0; --left) {
    const std::string group(text());
    const std::string name(text());
    values[{group, name}] = number();
  }
  return values;
}

std::vector<std::string> Reader::texts() {
  std::vector<std::string> values;
  for (std::int64_t left = number(); left > 0; --left) values.emplace_back(text());
  return values;
}

void Inbox::add(std::string_view bytes) {
  bytes_.erase(0, std::exchange(used_, 0));
  bytes_ += bytes;
}

std::string_view Inbox::take_message() {
  const std::string_view rest = std::string_view(bytes_).substr(used_);
  if (rest.size() < Writer::header_size) return {};
  const std::size_t size = load_bytes<std::uint32_t>(&rest[1]);
  if (size > 4 * limits::record_bytes) fail_broken();
  if (rest.size() - Writer::header_size < size) return {};
  used_ += Writer::header_size + size;
  return rest.substr(0, Writer::header_size + size);
}

}  // namespace mrlab
