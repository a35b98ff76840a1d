#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <string_view>

namespace mrlab {

template <class T>
T load_bytes(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
char* store_bytes(char* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
  return to + sizeof value;
}

// Returns the end of the copy. Keys and values are mostly short, and then a few moves beat a call to memcpy.
inline char* copy_bytes(char* to, std::string_view bytes) {
  const char* from = bytes.data();
  const std::size_t size = bytes.size();
  if (size > 16) {
    std::memcpy(to, from, size);
  } else if (size >= 4) {
    const std::size_t step = size / 8 * 4;
    for (const std::size_t at : {std::size_t{0}, step, size - 4 - step, size - 4})
      std::memcpy(to + at, from + at, 4);
  } else if (size > 0) {
    for (const std::size_t at : {std::size_t{0}, size / 2, size - 1}) to[at] = from[at];
  }
  return to + size;
}

// A byte vector for hot loops: it grows without zeroing or (when large) copying, and `slack` bytes past
// its end may always be read.
class ByteBuffer {
 public:
  static constexpr std::size_t slack = 16;

  char* data() const { return data_.get(); }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {data(), size_}; }
  void clear() { size_ = 0; }
  void shrink_to(std::size_t size) { size_ = size; }

  // Room for `count` more bytes; follow with grow_to().
  char* reserve(std::size_t count) {
    if (size_ + count + slack > capacity_) [[unlikely]] {
      reallocate(std::max(size_ + count + slack, capacity_ * 2));
    }
    return data() + size_;
  }
  void grow_to(const char* end) { size_ = end - data(); }

  // Adds `count` unset bytes and returns the first.
  char* extend(std::size_t count) {
    char* added = reserve(count);
    size_ += count;
    return added;
  }
  void append(std::string_view bytes) { copy_bytes(extend(bytes.size()), bytes); }

 private:
  struct Free {
    void operator()(char* memory) const { std::free(memory); }
  };

  void reallocate(std::size_t capacity) {
    char* old = data_.release();
    char* grown = static_cast<char*>(std::realloc(old, capacity));
    data_.reset(grown != nullptr ? grown : old);
    if (grown == nullptr) throw std::bad_alloc();
    capacity_ = capacity;
  }

  std::unique_ptr<char, Free> data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace mrlab
