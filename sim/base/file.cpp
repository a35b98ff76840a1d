#include "base/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/platform.h"
#include "base/text.h"

namespace mrlab {

void fail_with_errno(std::string_view action, const Path& path) {
  const std::string cause = std::generic_category().message(errno);
  fail("cannot {} {}: {}", action, path.string(), cause);
}

File File::open(const Path& path) {
  // O_NONBLOCK keeps a named pipe from hanging the call; it changes nothing for files and folders.
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) fail_with_errno("read", path);
  return {descriptor, path};
}

File File::create(const Path& path) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_with_errno("create", path);
  return {descriptor, path};
}

File File::create_unnamed(const Path& folder) {
  std::string name = folder / "scratch-XXXXXX";
  const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) fail_with_errno("create a scratch file in", folder);
  ::unlink(name.c_str());
  return {descriptor, name};
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File::Version File::version() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) fail_with_errno("read", path_);
  return {status.st_size, platform::modified_ns(status)};
}

void File::read_at(std::int64_t offset, std::span<char> into) const {
  interrupt::throw_if_pending();
  while (!into.empty()) {
    const ssize_t count = ::pread(descriptor_, into.data(), into.size(), offset);
    if (count < 0) fail_with_errno("read", path_);
    if (count == 0) fail("cannot read {}: it is shorter than it was", path_.string());
    into = into.subspan(count);
    offset += count;
  }
}

void File::write_at(std::int64_t offset, std::string_view bytes) const {
  interrupt::throw_if_pending();
  while (!bytes.empty()) {
    const ssize_t count = ::pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0) fail_with_errno("write", path_);
    bytes.remove_prefix(count);
    offset += count;
  }
}

void File::discard(std::int64_t offset, std::int64_t length) const {
  platform::punch_hole(descriptor_, offset, length);
}

void File::start_sync(std::int64_t offset, std::int64_t length) const {
  platform::start_writeback(descriptor_, offset, length);
}

void File::sync() const {
  if (::fsync(descriptor_) != 0) fail_with_errno("write", path_);
}

void File::lock(Lock kind) const {
  if (::flock(descriptor_, kind == Lock::shared ? LOCK_SH : LOCK_EX) != 0) fail_with_errno("lock", path_);
}

bool File::try_lock_exclusive() const { return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0; }

std::string read_file(const Path& path) {
  const File file = File::open(path);
  constexpr std::int64_t largest = std::int64_t{2} << 30;
  const std::int64_t size = file.version().size;
  if (size > largest) fail("{} is over {}, which is the limit", path.string(), byte_size(largest));
  std::string bytes(size, '\0');
  file.read_at(0, bytes);
  return bytes;
}

void replace_file(const Path& path, std::string_view bytes) {
  const TemporaryFolder staging(std::filesystem::absolute(path).parent_path(), ".mrlab-");
  const Path staged = staging.path() / "new";
  const File file = File::create(staged);
  file.write_at(0, bytes);
  file.sync();
  move_file(staged, path);
}

Path unused_path(const Path& stem, std::string_view extension) {
  Path path = fmt::format("{}{}", stem.string(), extension);
  for (int number = 2; std::filesystem::exists(path); ++number)
    path = fmt::format("{}-{}{}", stem.string(), number, extension);
  return path;
}

void move_file(const Path& from, const Path& to) {
  if (::rename(from.c_str(), to.c_str()) != 0) fail_with_errno("write", to);
}

void make_folders(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) fail("cannot create {}: {}", path.string(), error.message());
}

TemporaryFolder::TemporaryFolder(const Path& parent, std::string_view prefix) {
  std::string name = parent / (std::string(prefix) + "XXXXXX");
  interrupt::hold();
  if (::mkdtemp(name.data()) == nullptr) {
    interrupt::release();
    fail_with_errno("write in", parent);
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  interrupt::release();
}

}  // namespace mrlab
