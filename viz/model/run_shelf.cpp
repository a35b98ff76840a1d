#include "viz/model/run_shelf.h"

#include <fmt/chrono.h>

#include "base/text.h"
#include "recording/recording_file.h"

namespace mrlab::viz {
namespace {

constexpr std::size_t most_entries = 50;

std::string description_of(const RunInfo& info) {
  const std::string tasks = info.maps + info.reduces < 10
                                ? counted(info.maps, "map") + ", " + counted(info.reduces, "reducer")
                                : counted(info.maps + info.reduces, "task");
  return fmt::format("{} · {}{:.0f} s · {:%d %b %H:%M}", tasks, info.is_estimated() ? "≈" : "",
                     to_seconds(info.duration),
                     fmt::localtime(static_cast<std::time_t>(info.created_ms / 1000)));
}

std::vector<RunShelf::Entry> entries_with(const std::string& words, const Workspace& workspace,
                                          const Monitor& monitor) {
  std::vector<RunShelf::Entry> entries;
  const std::vector<RunId> ids = workspace.run_ids();
  for (auto id = ids.rbegin(); id != ids.rend() && entries.size() < most_entries; ++id) {
    monitor.throw_if_cancelled();
    try {
      const RunSummary run = read_summary(workspace.file_of(*id));
      if (matches_search(run, words))
        entries.push_back({*id, run.info.name, run.info.note, description_of(run.info)});
    } catch (const Error& error) {
      if (words.empty()) entries.push_back({*id, "", "", error.what()});
    }
  }
  return entries;
}

}  // namespace

RunShelf::RunShelf(Workspace workspace, const std::function<void()>& wake, Tell tell)
    : workspace_(std::move(workspace)),
      tell_(std::move(tell)),
      reader_(wake, [this](const std::string& cause) { tell_(cause, true); }),
      writer_(wake, [this](const std::string& cause) { tell_(cause, true); }) {}

void RunShelf::update() {
  writer_.finish_jobs();
  reader_.finish_jobs();
}

void RunShelf::refresh() {
  reader_.cancel();
  reader_.add([this, words = words_](Monitor& monitor) -> Worker::Finish {
    const std::vector<Entry> recent = entries_with("", workspace_, monitor);
    return [this, recent, found = words.empty() ? recent : entries_with(words, workspace_, monitor)] {
      recent_ = recent;
      found_ = found;
    };
  });
}

void RunShelf::search(std::string words) {
  words_ = std::move(words);
  refresh();
}

void RunShelf::write(std::function<std::string(Monitor&)> change) {
  writer_.add([this, change = std::move(change)](Monitor& monitor) -> Worker::Finish {
    return [this, news = change(monitor)] {
      tell_(news, false);
      refresh();
    };
  });
}

void RunShelf::relabel(RunId id, const std::string& name, const std::string& note) {
  write([=, this](Monitor& /*monitor*/) {
    relabel_run(workspace_, id, name, note);
    return fmt::format("Saved run {}.", id);
  });
}

void RunShelf::remove(RunId id) {
  write([id, this](Monitor& /*monitor*/) {
    workspace_.remove(id);
    return fmt::format("Removed run {}.", id);
  });
}

void RunShelf::export_run(RunId id, ExportOptions options) {
  write([=, this](Monitor& monitor) {
    const Path file = unused_path(std::filesystem::absolute(fmt::format("mrlab-run-{}", id)), ".sqlite");
    return fmt::format("Wrote {}. {}", file.string(),
                       mrlab::export_run(workspace_, workspace_.file_of(id), file, options, monitor));
  });
}

}  // namespace mrlab::viz
