#include "base/content.h"

#include <algorithm>

#include "base/error.h"

namespace mrlab {
namespace {

class BytesContent : public Content {
 public:
  explicit BytesContent(std::string bytes) : bytes_(std::move(bytes)) {}
  std::int64_t size() const override { return std::ssize(bytes_); }
  void read_at(std::int64_t offset, std::span<char> into) const override {
    bytes_.copy(into.data(), into.size(), offset);
  }

 private:
  std::string bytes_;
};

// Opens the file for each read, so that a job may have more input files than the process has descriptors.
class FileContent : public Content {
 public:
  explicit FileContent(Path path) : path_(std::move(path)), version_(File::open(path_).version()) {}
  std::int64_t size() const override { return version_.size; }
  void read_at(std::int64_t offset, std::span<char> into) const override {
    const File file = File::open(path_);
    file.read_at(offset, into);
    if (file.version() != version_) fail("{} changed while mrlab was using it", path_.string());
  }

 private:
  Path path_;
  File::Version version_;
};

}  // namespace

std::string Content::read_all() const {
  std::string bytes(size(), '\0');
  read_at(0, bytes);
  return bytes;
}

void Content::for_each_piece(const std::function<void(std::int64_t, std::string_view)>& use) const {
  std::string piece;
  for (std::int64_t offset = 0; offset < size(); offset += std::ssize(piece)) {
    piece.resize(std::min<std::int64_t>(size() - offset, 256 << 10));
    read_at(offset, piece);
    use(offset, piece);
  }
}

void Content::copy_to(const File& file) const {
  for_each_piece([&](std::int64_t offset, std::string_view piece) { file.write_at(offset, piece); });
}

ContentPtr content_of_bytes(std::string bytes) { return std::make_shared<BytesContent>(std::move(bytes)); }

ContentPtr content_of_file(const Path& path) { return std::make_shared<FileContent>(path); }

}  // namespace mrlab
