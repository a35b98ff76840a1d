#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace mrlab {

using Path = std::filesystem::path;

// Throws "cannot <action> <path>: <what errno says>".
[[noreturn]] void fail_with_errno(std::string_view action, const Path& path);

// An open file or folder. Every failure is an Error that names the path and the cause.
class File {
 public:
  // Differs once the file has been written to or replaced.
  struct Version {
    std::int64_t size;
    std::int64_t modified_ns;
    bool operator==(const Version&) const = default;
  };
  enum class Lock : std::uint8_t { shared, exclusive };

  static File open(const Path& path);
  static File create(const Path& path);
  // A file without a name, which goes when it is closed or the process dies.
  static File create_unnamed(const Path& folder);

  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  Version version() const;
  void read_at(std::int64_t offset, std::span<char> into) const;
  void write_at(std::int64_t offset, std::string_view bytes) const;
  // Gives the range's disk space back, where the file system can.
  void discard(std::int64_t offset, std::int64_t length) const;
  // Has the disk begin on the range, so that sync() has less to wait for.
  void start_sync(std::int64_t offset, std::int64_t length) const;
  void sync() const;
  // Advisory locks, held until the file closes.
  void lock(Lock kind) const;
  bool try_lock_exclusive() const;

 private:
  File(int descriptor, Path path) : descriptor_(descriptor), path_(std::move(path)) {}

  int descriptor_;
  Path path_;
};

std::string read_file(const Path& path);
// Readers see the old contents or the new, never a part.
void replace_file(const Path& path, std::string_view bytes);
void make_folders(const Path& path);
// `stem` and `extension`, with a number between them if that exists.
Path unused_path(const Path& stem, std::string_view extension = {});
// Within one file system. Replaces a file at `to`.
void move_file(const Path& from, const Path& to);

// A new folder `parent/prefixXXXXXX`, removed with what it holds unless it has been renamed.
class TemporaryFolder {
 public:
  TemporaryFolder(const Path& parent, std::string_view prefix);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace mrlab
