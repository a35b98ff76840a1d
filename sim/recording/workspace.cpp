#include "recording/workspace.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <ranges>
#include <set>

#include "base/text.h"
#include "base/utf8.h"
#include "recording/recording_file.h"

// runs/ID.sqlite     a recording; an empty runs/ID.removed keeps the highest id from being used again
// store/             the content store
// hdfs/NAME.sqlite   a cluster's lasting HDFS
// staging/           a folder for each run or HDFS file being made; a shared lock on staging/ holds the store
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

// Calls `use` with the query prepared on each HDFS. False if one cannot be read.
template <class Use>
bool query_each_hdfs(const Path& home, const char* query, const Use& use) {
  constexpr int busy_timeout_ms = 60'000;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(home / "hdfs", error)) {
    if (entry.path().extension() != ".sqlite") continue;
    try {
      // Opened for writing, so that SQLite can undo what a killed command left half done.
      SQLite::Database database(entry.path().string(), SQLite::OPEN_READWRITE, busy_timeout_ms);
      const SQLite::Transaction snapshot(database);
      if (database.execAndGet("PRAGMA user_version").getInt() == 0) continue;  // not formatted yet
      SQLite::Statement statement(database, query);
      use(statement);
    } catch (const SQLite::Exception&) {
      return false;
    }
  }
  return !error || error == std::errc::no_such_file_or_directory;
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
  const File lock = open_staging();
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
  const auto add_all = [&](SQLite::Statement& select) {
    while (select.executeStep()) needed.insert(select.getColumn(0).getString());
  };
  if (query_each_hdfs(home_, "SELECT content FROM entries WHERE content IS NOT NULL", add_all))
    store().remove_all_but(needed);
}

bool Workspace::try_discard(std::set<std::string> hashes) const {
  const File lock = open_staging();
  if (!lock.try_lock_exclusive()) return false;
  const auto keep_used = [&](SQLite::Statement& select) {
    std::erase_if(hashes, [&](const std::string& hash) {
      select.reset();
      select.bind(1, hash);
      return select.executeStep();
    });
  };
  if (!query_each_hdfs(home_, "SELECT 1 FROM entries WHERE content = ?", keep_used)) return false;
  for (const RunId id : run_ids()) {
    if (hashes.empty()) break;
    try {
      for (const FileUse& use : read_file_uses(file_of(id))) hashes.erase(use.content_hash);
    } catch (const Error&) {
      return false;
    }
  }
  store().remove(hashes);
  return true;
}

Path Workspace::hdfs_file(std::string_view cluster) const {
  std::string name;
  for (const unsigned char letter : cluster) {
    const bool is_plain = std::isalnum(letter) != 0 || letter == '-' || letter == '_';
    name += is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return home_ / "hdfs" / ((name.empty() ? "%" : name) + ".sqlite");
}

File Workspace::open_staging() const {
  make_folders(home_ / "staging");
  return File::open(home_ / "staging");
}

void Workspace::check_name(std::string_view name) {
  if (name.empty() || name == "last" || parse_id(name) || printable(name) != name) {
    fail("a run cannot be named {}: a name is printable text, and neither a number nor \"last\"",
         in_quotes(name));
  }
}

File Workspace::hold_store() const {
  File lock = open_staging();
  if (lock.try_lock_exclusive() && !std::filesystem::is_empty(home_ / "staging")) remove_leftovers();
  lock.lock(File::Lock::shared);
  return lock;
}

PendingRun::PendingRun(const Workspace& workspace)
    : workspace_(workspace),
      shared_lock_(workspace.hold_store()),
      staging_(workspace.new_staging_folder()),
      store_(workspace.store()),
      contents_(store_, staging_.path()) {}

void PendingRun::write(std::span<const Recording> jobs, Monitor& monitor) {
  write_recording(jobs, staging_.path() / "run.sqlite", monitor);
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
