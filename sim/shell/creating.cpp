#include <fmt/core.h>

#include <ctime>

#include "filesystem/paths.h"
#include "hdfs/hdfs.h"
#include "shell/commands.h"
#include "shell/copier.h"

namespace mrlab::shell {
namespace {

void create_empty(Call& call, const Item& item) {
  call.hdfs_path(item);
  if (!item.status) item.require_parent();
  Copier(call, {.replaces = true}).write(content_of_bytes(""), item);
}

std::int64_t parse_timestamp(const std::string& text) {
  std::tm parts{};
  parts.tm_isdst = -1;
  const char* end = ::strptime(text.c_str(), "%Y%m%d:%H%M%S", &parts);
  if (end == nullptr || *end != '\0') {
    throw UsageError(fmt::format(
        "Unable to parse the specified timestamp {}. The expected format is yyyyMMdd:HHmmss", text));
  }
  return std::int64_t{1000} * std::mktime(&parts);
}

}  // namespace

void mkdir(Call& call) {
  const bool has_p = call.take_options({1, any_number, {"p"}}).contains("p");
  const bool is_hadoop1 = call.site.cluster.scheduler == Scheduler::slots;
  call.for_each_argument(
      [&](const Item& item) {
        if (!item.is_folder()) item.fail_with(not_a_folder);
        if (!has_p) item.fail_with(already_exists);
      },
      [&](const Item& item) {
        const std::string parent = parent_of(call.hdfs_path(item));
        if (!has_p && !is_hadoop1 && !call.files.status(parent)) {
          fail(
              "`{}': {}\nmrlab: add -p to make the parents too. Hadoop 1 always did; for its handouts, use "
              "`mrlab shell --cluster hadoop1`",
              hdfs_uri(parent), not_found);
        }
        call.files.make_folder(item.path);
      });
}

void touchz(Call& call) {
  call.take_options({});
  const auto create = [&](const Item& item) {
    if (item.is_folder()) item.fail_with(is_a_folder);
    if (item.status && item.status->size > 0) item.fail_with("Not a zero-length file");
    create_empty(call, item);
  };
  call.for_each_argument(create, create);
}

void touch(Call& call) {
  const Options options = call.take_options({1, any_number, {"a", "m", "c"}, {"t"}});
  const std::int64_t time = options.contains("t") ? parse_timestamp(options.at("t")) : now_ms();
  const bool sets_both = options.contains("a") == options.contains("m");
  const auto set_times = [&](const Item& item) {
    call.files.set_times(call.hdfs_path(item),
                         sets_both || options.contains("m") ? time : item.status->modified_ms,
                         sets_both || options.contains("a") ? time : item.status->accessed_ms);
  };
  call.for_each_argument(set_times, [&](Item item) {
    if (options.contains("c")) return;
    create_empty(call, item);
    item.status = call.files.status(item.path);
    if (item.status && options.contains("t")) set_times(item);
  });
}

}  // namespace mrlab::shell
