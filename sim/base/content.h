#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/file.h"

namespace mrlab {

// Bytes that never change, wherever they lie. Several threads may read at once.
class Content {
 public:
  virtual ~Content() = default;
  virtual std::int64_t size() const = 0;
  // The range must lie within the content.
  virtual void read_at(std::int64_t offset, std::span<char> into) const = 0;

  std::string read_all() const;
  void for_each_piece(const std::function<void(std::int64_t offset, std::string_view piece)>& use) const;
  void copy_to(const File& file) const;
};

using ContentPtr = std::shared_ptr<const Content>;

ContentPtr content_of_bytes(std::string bytes);
// A regular file as it is now. Reading fails once it has changed.
ContentPtr content_of_file(const Path& path);

}  // namespace mrlab
