#include "lesson/files.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <archive.h>
#include <archive_entry.h>
#include <iconv.h>

#include <algorithm>
#include <clocale>
#include <memory>

#include "base/text.h"
#include "base/utf8.h"

namespace mrlab {
namespace {

namespace fs = std::filesystem;
using Archive = std::unique_ptr<archive, int (*)(archive*)>;

constexpr int most_entries_seen = 100'000;

// libarchive gives and takes names in the thread's locale.
class Utf8Names {
 public:
  Utf8Names() = default;
  Utf8Names(const Utf8Names&) = delete;
  Utf8Names& operator=(const Utf8Names&) = delete;
  ~Utf8Names() { ::uselocale(before_); }

 private:
  static inline const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t before_ = ::uselocale(utf8);
};

class Allowance {
 public:
  explicit Allowance(FileLimits limits) : limits_(limits) {}

  void see_entry() {
    if (++entries_ > most_entries_seen)
      fail("it has over {} entries, which is the limit", with_commas(most_entries_seen));
  }
  void take(int files, std::int64_t bytes) {
    files_ += files;
    bytes_ += bytes;
    if (files_ > limits_.files || bytes_ > limits_.bytes)
      fail("it holds over {} or {} files, which is the limit", byte_size(limits_.bytes),
           with_commas(limits_.files));
  }

 private:
  FileLimits limits_;
  int entries_ = 0;
  int files_ = 0;
  std::int64_t bytes_ = 0;
};

// Empty for one that would lead outside.
std::string path_of(archive_entry* entry) {
  const char* name = archive_entry_pathname(entry);
  const Path path =
      Path(absl::StrReplaceAll(replace_invalid_utf8(name != nullptr ? name : ""), {{"\\", "/"}}))
          .lexically_normal();
  return path.is_absolute() || std::ranges::count(path, Path("..")) > 0 ? "" : path.string();
}

[[noreturn]] void fail_on(const Archive& zip) {
  const char* cause = archive_error_string(zip.get());
  fail("it is not a whole zip file: {}", cause != nullptr ? cause : "it is cut short");
}

std::string from_utf16(std::string_view bytes) {
  const std::unique_ptr<void, int (*)(iconv_t)> converter(::iconv_open("UTF-8", "UTF-16"), ::iconv_close);
  std::string source(bytes);
  std::string text(2 * bytes.size(), '\0');
  char* from = source.data();
  char* to = text.data();
  std::size_t left = source.size();
  std::size_t room = text.size();
  ::iconv(converter.get(), &from, &left, &to, &room);
  text.resize(text.size() - room);
  return text;
}

}  // namespace

bool is_clutter(const Path& relative_path) {
  static constexpr auto made_by_tools =
      name_list("__MACOSX", "__pycache__", "venv", "node_modules", "CMakeFiles", "Thumbs.db", "desktop.ini");
  return std::ranges::any_of(relative_path, [](const Path& part) {
    return part.native().starts_with('.') || part.native().ends_with('~') ||
           std::ranges::count(made_by_tools, part.native()) > 0;
  });
}

bool has_ending(std::string_view name, std::string_view ending) {
  return absl::AsciiStrToLower(std::string(name)).ends_with(ending);
}

Files read_folder(const Path& folder, const FileFilter& is_wanted, FileLimits limits) {
  File::open(folder);
  Files files;
  Allowance allowance(limits);
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator();
       ++entry) {
    allowance.see_entry();
    const std::string name = replace_invalid_utf8(entry->path().lexically_relative(folder).native());
    if (is_clutter(name)) {
      entry.disable_recursion_pending();
    } else if (fs::is_regular_file(entry->symlink_status()) && (!is_wanted || is_wanted(name))) {
      allowance.take(1, static_cast<std::int64_t>(entry->file_size()));
      files[name] = read_file(entry->path());
    }
  }
  return files;
}

Files unzip(std::string_view bytes, const FileFilter& is_wanted, FileLimits limits) {
  const Utf8Names names;
  const Archive zip(archive_read_new(), archive_read_free);
  archive_read_support_format_zip_seekable(zip.get());
  if (archive_read_open_memory(zip.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) fail_on(zip);
  Files files;
  Allowance allowance(limits);
  std::string piece(64 << 10, '\0');
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(zip.get(), &entry)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN) fail_on(zip);
    allowance.see_entry();
    const std::string name = path_of(entry);
    if (archive_entry_filetype(entry) != AE_IFREG || name.empty() || name.ends_with('/') ||
        is_clutter(name) || (is_wanted && !is_wanted(name)))
      continue;
    allowance.take(1, 0);
    std::string& file = files[name] = "";
    for (la_ssize_t count = 0; (count = archive_read_data(zip.get(), piece.data(), piece.size())) != 0;) {
      if (count < 0) fail_on(zip);
      allowance.take(0, count);
      file.append(piece, 0, count);
    }
  }
  return files;
}

Files within(const Files& files, const std::string& folder) {
  Files found;
  for (const auto& [name, bytes] : files) {
    if (name.starts_with(folder + "/")) found[name.substr(folder.size() + 1)] = bytes;
  }
  return found;
}

void add_within(Files& files, const std::string& folder, const Files& more) {
  for (const auto& [name, bytes] : more) files[Path(folder) / name] = bytes;
}

std::string zip_of(const Files& files) {
  const Utf8Names names;
  std::string bytes;
  const Archive zip(archive_write_new(), archive_write_free);
  archive_write_set_format_zip(zip.get());
  archive_write_set_bytes_in_last_block(zip.get(), 1);
  const auto take = [](archive* /*zip*/, void* into, const void* piece, std::size_t size) {
    static_cast<std::string*>(into)->append(static_cast<const char*>(piece), size);
    return static_cast<la_ssize_t>(size);
  };
  bool is_written = archive_write_open(zip.get(), &bytes, nullptr, take, nullptr) == ARCHIVE_OK;
  for (const auto& [name, content] : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(
        entry.get(), AE_IFREG | (content.starts_with("#!") || content.starts_with("\177ELF") ? 0755 : 0644));
    archive_entry_set_size(entry.get(), std::ssize(content));
    is_written = is_written && archive_write_header(zip.get(), entry.get()) >= ARCHIVE_WARN &&
                 archive_write_data(zip.get(), content.data(), content.size()) >= 0;
  }
  if (!is_written || archive_write_close(zip.get()) != ARCHIVE_OK)
    fail("cannot make the zip file: {}", archive_error_string(zip.get()));
  return bytes;
}

void write_new(const Path& target, const Files& files) {
  const Path place = (fs::absolute(target) / "").lexically_normal().parent_path();
  if (fs::exists(place) && !(fs::is_directory(place) && fs::is_empty(place)))
    fail("{} already exists", target.string());
  make_folders(place.parent_path());
  if (has_ending(place.native(), ".zip")) {
    replace_file(place, zip_of(files));
    return;
  }
  const bool exists = fs::exists(place);
  const TemporaryFolder staging(exists ? place : place.parent_path(), ".mrlab-");
  for (const auto& [name, bytes] : files) {
    const Path file = staging.path() / "new" / name;
    make_folders(file.parent_path());
    File::create(file).write_at(0, bytes);
    if (bytes.starts_with("#!")) fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
  }
  if (!exists) move_file(staging.path() / "new", place);
  // A shell may be standing in the empty folder, so that is kept.
  for (const Path& part :
       exists ? std::vector<Path>(fs::directory_iterator(staging.path() / "new"), {}) : std::vector<Path>())
    move_file(part, place / part.filename());
}

std::string plain_text(std::string_view bytes) {
  const std::string text = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")
                               ? from_utf16(bytes)
                               : std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  return absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
}

}  // namespace mrlab
