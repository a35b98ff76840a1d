#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <limits>
#include <thread>

#include "base/installed.h"
#include "filesystem/paths.h"
#include "mapreduce/codec.h"
#include "process/child_process.h"
#include "shell/commands.h"

namespace mrlab::shell {
namespace {

constexpr std::int64_t glimpse_bytes = 1024;
constexpr std::int64_t piece_bytes = 256 << 10;

void write(std::ostream& out, std::string_view bytes) {
  if (!out.write(bytes.data(), std::ssize(bytes))) fail("Unable to write to output stream.");
}

void write_range(std::ostream& out, const Content& content, std::int64_t from, std::int64_t to) {
  for (std::string piece; from < to; from += std::ssize(piece)) {
    piece.resize(std::min(to - from, piece_bytes));
    content.read_at(from, piece);
    write(out, piece);
  }
}

void write_whole(std::ostream& out, const Content& content) { write_range(out, content, 0, content.size()); }

// Only Hadoop's own classes, and those on HADOOP_CLASSPATH, can read such a file's records.
void write_records(Call& call, const Item& item) {
  const Monitor monitor;
  constexpr int longest_silence_seconds = 300;
  std::string uri;
  for (const char letter : item.volume->uri_of(item.path))
    uri += std::string(std::strchr("*?[]{}\\", letter) != nullptr ? "\\" : "") + letter;
  ChildProcess java({{installed_program("mrlab"), "hadoop", "org.apache.hadoop.fs.FsShell", "-text", uri},
                     std::filesystem::current_path(),
                     {},
                     longest_silence_seconds,
                     std::numeric_limits<std::int64_t>::max(),
                     &monitor,
                     [&](std::string_view piece) { write(call.out, piece); },
                     [&](std::string_view piece) { call.err << piece; }});
  if (java.finish() != 0) call.exit_status = 1;
}

// Unlike a job, -text also knows formats by their first bytes.
void write_text(Call& call, const Item& item) {
  const ContentPtr content = item.open();
  std::string start(std::min<std::int64_t>(content->size(), 4), '\0');
  content->read_at(0, start);
  if (start == "SEQ\x06" || start == "Obj\x01") {
    write_records(call, item);
    return;
  }
  Codec codec = start.size() < 2 ? Codec::none : codec_of(item.path);
  if (start.starts_with("\x1F\x8B")) codec = Codec::gzip;
  for_each_unpacked(*content, codec, item.shown, [&](std::string_view piece) { write(call.out, piece); });
}

Item single_file(Call& call) {
  return Item::at(call.volume_of(call.arguments.front()), call.arguments.front());
}

std::chrono::milliseconds follow_interval(const Options& options) {
  int interval_ms = 0;
  const auto given = options.find("s");
  if (given != options.end() && !absl::SimpleAtoi(given->second, &interval_ms))
    throw UsageError(fmt::format("For input string: \"{}\"", given->second));
  return std::chrono::milliseconds(interval_ms > 0 ? interval_ms : 5000);
}

}  // namespace

void cat(Call& call) {
  call.take_options({1, any_number, {"ignoreCrc"}});
  call.for_each_argument([&](const Item& item) { write_whole(call.out, *item.open()); });
}

void text(Call& call) {
  call.take_options({1, any_number, {"ignoreCrc"}});
  call.for_each_argument([&](const Item& item) { write_text(call, item); });
}

void head(Call& call) {
  call.take_options({1, 1});
  const ContentPtr content = single_file(call).open();
  write_range(call.out, *content, 0, std::min(content->size(), glimpse_bytes));
}

void tail(Call& call) {
  const Options options = call.take_options({1, 1, {"f"}, {"s"}});
  std::optional<std::int64_t> shown_to;
  const auto show_more = [&] {
    const ContentPtr content = single_file(call).open();
    write_range(call.out, *content,
                shown_to.value_or(std::max<std::int64_t>(content->size() - glimpse_bytes, 0)),
                content->size());
    shown_to = content->size();
  };
  show_more();
  while (options.contains("f") && call.out.flush()) {
    std::this_thread::sleep_for(follow_interval(options));
    show_more();
  }
}

void getmerge(Call& call) {
  const Options options = call.take_options({2, any_number, {"nl", "skip-empty-file"}});
  const Item target = call.local_item(call.take_last());
  if (target.is_folder()) target.fail_with(is_a_folder);
  std::vector<Item> sources;
  call.for_each_argument([&](const Item& item) {
    std::ranges::copy_if(item.is_folder() ? item.sorted_children() : std::vector{item},
                         std::back_inserter(sources), [](const Item& part) { return !part.is_folder(); });
  });
  if (call.exit_status != 0) return;

  make_folders(parent_of(target.path));
  std::ofstream merged(target.path, std::ios::binary);
  if (!merged) fail_with_errno("create", target.path);
  for (const Item& source : sources) {
    const bool is_empty = source.status->size == 0;
    if (!is_empty) write_whole(merged, *source.open());
    if (options.contains("nl") && !(is_empty && options.contains("skip-empty-file"))) write(merged, "\n");
  }
  if (!merged.flush()) fail_with_errno("write", target.path);
}

}  // namespace mrlab::shell
