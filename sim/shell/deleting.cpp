#include <absl/strings/ascii.h>

#include <istream>
#include <ostream>

#include "shell/commands.h"
#include "shell/trash.h"

namespace mrlab::shell {
namespace {

bool is_confirmed(Call& call, const Item& item) {
  const std::int64_t files = call.files.usage(item.path).files;
  const std::int64_t limit = call.settings.safe_delete_limit();
  if (limit == 0 || files <= limit) return true;
  for (std::string answer;;) {
    call.err << "Proceed deleting " << files << " files? (Y or N) " << std::flush;
    if (!std::getline(call.in, answer)) break;
    const std::string word = absl::AsciiStrToLower(answer);
    if (word == "y" || word == "yes") return true;
    if (word == "n" || word == "no") break;
    call.err << "Invalid input: " << answer << '\n';
  }
  call.err << "Delete aborted at user request.\n\n";
  return false;
}

}  // namespace

void rm(Call& call) {
  const Options options = call.take_options({1, any_number, {"f", "r", "R", "skipTrash", "safely"}});
  const bool is_recursive = options.contains("r") || options.contains("R");
  Trash trash(call.files, call.settings.trash_interval_ms(), call.err);
  const auto remove = [&](const Item& item) {
    const std::string& path = call.hdfs_path(item);
    if (item.is_folder() && !is_recursive) item.fail_with(is_a_folder);
    if (!options.contains("skipTrash") && trash.take(path)) return;
    if (options.contains("safely") && !is_confirmed(call, item)) return;
    if (!call.files.remove(path, is_recursive)) item.fail_with(io_error);
    call.out << "Deleted " << item.shown << '\n';
  };
  call.ignores_missing = options.contains("f");
  call.for_each_argument(remove);
}

void rmdir(Call& call) {
  const bool accepts_full = !call.take_options({1, any_number, {"-ignore-fail-on-non-empty"}}).empty();
  call.for_each_argument([&](const Item& item) {
    if (!item.is_folder()) item.fail_with(not_a_folder);
    if (call.files.list(call.hdfs_path(item)).empty()) {
      if (!call.files.remove(item.path, false)) item.fail_with(io_error);
    } else if (!accepts_full) {
      item.fail_with("Directory is not empty");
    }
  });
}

void expunge(Call& call) {
  const Options options = call.take_options({0, 2, {"immediate"}, {"fs"}});
  if (options.contains("fs") && !options.at("fs").starts_with("hdfs://"))
    throw UsageError("mrlab supports -fs only with hdfs://");
  Trash trash(call.files, call.settings.trash_interval_ms(), call.err);
  if (options.contains("immediate")) {
    trash.delete_all();
  } else {
    trash.delete_expired();
    trash.checkpoint();
  }
}

}  // namespace mrlab::shell
