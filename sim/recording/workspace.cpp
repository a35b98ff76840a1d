#include "recording/workspace.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <ranges>
#include <set>

#include "base/text.h"
#include "base/utf8.h"
#include "recording/recording_file.h"

// runs/ID.sqlite     a recording; an empty runs/ID.removed keeps the highest id from being used again
// store/             the content store
// staging/           a folder for each run being made, each holding a shared lock on staging/ itself
namespace mrlab {
namespace {

std::optional<RunId> parse_id(std::string_view text) {
  RunId id = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(id) : std::nullopt;
}

std::vector<RunId> ids_in(const Path& folder, std::string_view extension) {
  std::vector<RunId> ids;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::optional<RunId> id = parse_id(entry.path().stem().native());
    if (id && entry.path().extension() == extension) ids.push_back(*id);
  }
  if (error && error != std::errc::no_such_file_or_directory)
    fail("cannot read {}: {}", folder.string(), error.message());
  std::ranges::sort(ids);
  return ids;
}

Path from_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

Workspace Workspace::from_environment() {
  if (const Path home = from_variable("MRLAB_HOME"); !home.empty())
    return Workspace(std::filesystem::absolute(home));
  if (const Path data = from_variable("XDG_DATA_HOME"); data.is_absolute()) return Workspace(data / "mrlab");
  if (const Path user = from_variable("HOME"); !user.empty()) return Workspace(user / ".local/share/mrlab");
  fail("set MRLAB_HOME to the folder where mrlab should keep its runs");
}

std::vector<RunId> Workspace::run_ids() const { return ids_in(home_ / "runs", ".sqlite"); }

Path Workspace::file_of(RunId id) const { return home_ / "runs" / fmt::format("{}.sqlite", id); }

Path Workspace::find(std::string_view run) const {
  const std::vector<RunId> ids = run_ids();
  if (run == "last" && !ids.empty()) return file_of(ids.back());
  if (const std::optional<RunId> id = parse_id(run); id && std::ranges::binary_search(ids, *id))
    return file_of(*id);
  std::vector<std::string> names;
  for (const RunId id : std::views::reverse(ids)) {
    try {
      names.push_back(read_summary(file_of(id)).info.name);
    } catch (const Error&) {
      continue;  // One damaged run must not hide the others; `runs list` reports it.
    }
    if (names.back() == run) return file_of(id);
  }
  if (std::error_code ignored; std::filesystem::is_regular_file(run, ignored)) return run;
  if (names.empty())
    fail("there is no run {}: none is recorded yet; try `mrlab run wordcount`", in_quotes(run));
  fail("there is no run {}; the nearest name is {}, and `mrlab runs list` shows all", in_quotes(run),
       nearest_name(run, std::vector<std::string_view>(names.begin(), names.end())));
}

std::optional<RunId> Workspace::id_of(const Path& file) const {
  const std::optional<RunId> id = parse_id(file.stem().native());
  std::error_code ignored;
  return id && std::filesystem::equivalent(file, file_of(*id), ignored) ? id : std::nullopt;
}

void Workspace::remove(RunId id) const {
  make_folders(home_ / "staging");
  const File lock = File::open(home_ / "staging");
  lock.lock(File::Lock::exclusive);
  File::create(file_of(id).replace_extension(".removed"));
  std::filesystem::remove(file_of(id));
  std::vector<RunId> removed = ids_in(home_ / "runs", ".removed");
  removed.pop_back();
  for (const RunId lower : removed) std::filesystem::remove(file_of(lower).replace_extension(".removed"));
  remove_leftovers();
}

// Needs the exclusive lock.
void Workspace::remove_leftovers() const {
  for (const auto& entry : std::filesystem::directory_iterator(home_ / "staging")) {
    std::filesystem::remove_all(entry.path());
  }
  std::set<std::string> needed;
  for (const RunId id : run_ids()) {
    try {
      for (const FileUse& use : read_file_uses(file_of(id))) needed.insert(use.content_hash);
    } catch (const Error&) {
      return;  // A run that cannot be read, perhaps from a newer mrlab, may need any file.
    }
  }
  store().remove_all_but(needed);
}

void Workspace::check_name(std::string_view name) {
  if (name.empty() || name == "last" || parse_id(name) || printable(name) != name) {
    fail("a run cannot be named {}: a name is printable text, and neither a number nor \"last\"",
         in_quotes(name));
  }
}

File PendingRun::join(const Workspace& workspace) {
  const Path staging = workspace.home() / "staging";
  make_folders(staging);
  File lock = File::open(staging);
  if (lock.try_lock_exclusive() && !std::filesystem::is_empty(staging)) workspace.remove_leftovers();
  lock.lock(File::Lock::shared);
  return lock;
}

PendingRun::PendingRun(const Workspace& workspace)
    : workspace_(workspace),
      shared_lock_(join(workspace)),
      staging_(workspace.home() / "staging", "run-"),
      store_(workspace.store()),
      contents_(store_, staging_.path()) {}

void PendingRun::write(const Recording& recording, Monitor& monitor) {
  write_recording(recording, staging_.path() / "run.sqlite", monitor);
  File::open(staging_.path() / "run.sqlite").sync();
}

RunId PendingRun::commit() {
  contents_.commit();
  const Path runs = workspace_.home() / "runs";
  make_folders(runs);
  const File folder = File::open(runs);
  folder.lock(File::Lock::exclusive);
  RunId id = 1;
  for (const std::string_view extension : {".sqlite", ".removed"}) {
    if (const std::vector<RunId> ids = ids_in(runs, extension); !ids.empty())
      id = std::max(id, ids.back() + 1);
  }
  move_file(staging_.path() / "run.sqlite", workspace_.file_of(id));
  folder.sync();
  return id;
}

}  // namespace mrlab
