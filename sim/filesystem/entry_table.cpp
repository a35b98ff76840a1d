#include "filesystem/entry_table.h"

#include <SQLiteCpp/VariadicBind.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "filesystem/paths.h"

namespace mrlab {
namespace {

constexpr int application_id = 0x4D524653;  // "MRFS"
constexpr int format_version = 1;

// A folder's row holds the totals of all below it, so that `du` and `count` need no walk.
constexpr const char* schema = R"(
CREATE TABLE entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT, parent INTEGER NOT NULL, name TEXT NOT NULL, content TEXT,
  owner TEXT NOT NULL, owner_group TEXT NOT NULL, permissions INTEGER NOT NULL,
  modified_ms INTEGER NOT NULL, accessed_ms INTEGER NOT NULL,
  block_size INTEGER NOT NULL, replication INTEGER NOT NULL,
  folders INTEGER NOT NULL, files INTEGER NOT NULL, bytes INTEGER NOT NULL, replicated_bytes INTEGER NOT NULL,
  replicas TEXT NOT NULL DEFAULT '');
CREATE UNIQUE INDEX by_name ON entries (parent, name);
CREATE INDEX subfolders ON entries (parent, name) WHERE content IS NULL;
CREATE INDEX by_content ON entries (content) WHERE content IS NOT NULL;
CREATE TABLE released (id INTEGER PRIMARY KEY AUTOINCREMENT, content TEXT NOT NULL, bytes INTEGER NOT NULL);
)";

constexpr std::string_view columns =
    "id, parent, name, content, owner, owner_group, permissions, modified_ms, accessed_ms, block_size, "
    "replication, folders, files, bytes, replicated_bytes";
constexpr std::string_view column_values =
    "nullif(?1, 0), ?, ?, nullif(?, ''), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?";
constexpr std::string_view with_subtree =
    "WITH RECURSIVE subtree(id) AS (SELECT ? UNION SELECT entries.id FROM entries, subtree "
    "WHERE parent = subtree.id)";

SQLite::Database open_database(const Path& file) {
  constexpr int busy_timeout_ms = 60'000;
  if (file.empty()) return {":memory:", SQLite::OPEN_READWRITE};
  make_folders(file.parent_path());
  try {
    SQLite::Database database(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, busy_timeout_ms);
    // It counts only before the first table, and cannot be set within a transaction.
    if (std::filesystem::is_empty(file)) database.exec("PRAGMA auto_vacuum = FULL");
    return database;
  } catch (const SQLite::Exception& error) {
    fail("cannot use {}: {}", file.string(), error.what());
  }
}

std::string select_where(std::string_view condition) {
  return fmt::format("SELECT {} FROM entries WHERE {} ORDER BY name", columns, condition);
}

std::vector<Entry> entries_of(SQLite::Statement& select, const std::string& folder) {
  std::vector<Entry> entries;
  while (select.executeStep()) {
    int column = 0;
    const auto number = [&] { return select.getColumn(column++).getInt64(); };
    const auto text = [&] { return select.getColumn(column++).getString(); };
    Entry& entry = entries.emplace_back();
    entry.id = number();
    entry.parent = number();
    entry.path = child_of(folder, text());
    entry.content = text();
    entry.owner = text();
    entry.group = text();
    entry.permissions = static_cast<int>(number());
    entry.modified_ms = number();
    entry.accessed_ms = number();
    entry.block_size = number();
    entry.replication = static_cast<int>(number());
    entry.usage = {number(), number(), number(), number()};
    entry.is_folder = entry.content.empty();
    entry.size = entry.is_folder ? 0 : entry.usage.bytes;
    if (!entry.is_folder && (entry.block_size < 1 || entry.replication < 1 || entry.size < 0))
      throw SQLite::Exception("the entry of " + entry.path + " is damaged");
  }
  return entries;
}

void store_entry(SQLite::Statement& statement, const Entry& entry) {
  SQLite::bind(statement, entry.id, entry.parent, last_name(entry.path), entry.content, entry.owner,
               entry.group, entry.permissions, entry.modified_ms, entry.accessed_ms, entry.block_size,
               entry.replication, entry.usage.folders, entry.usage.files, entry.usage.bytes,
               entry.usage.replicated_bytes);
  statement.exec();
}

}  // namespace

EntryTable::Transaction::Transaction(EntryTable& table, const char* begin) : table_(table) {
  table_.database_.exec(begin);
}

EntryTable::Transaction::~Transaction() {
  table_.reset_statements();
  table_.database_.tryExec("ROLLBACK");  // Does nothing after a commit.
}

void EntryTable::Transaction::commit() {
  table_.reset_statements();
  table_.database_.exec("COMMIT");
}

EntryTable::EntryTable(const Path& file) : database_(open_database(file)) {}

template <class... Values>
SQLite::Statement& EntryTable::bound(const std::string& sql, const Values&... values) {
  SQLite::Statement& statement = statements_.try_emplace(sql, database_, sql).first->second;
  statement.tryReset();
  if constexpr (sizeof...(values) > 0) SQLite::bind(statement, values...);
  return statement;
}

// A statement that has not run to its end would keep the database locked.
void EntryTable::reset_statements() {
  for (auto& [sql, statement] : statements_) statement.tryReset();
}

bool EntryTable::is_formatted() {
  const int application = database_.execAndGet("PRAGMA application_id").getInt();
  const int version = database_.execAndGet("PRAGMA user_version").getInt();
  if (application == 0 && version == 0) return false;
  if (application != application_id) fail("{} is not an HDFS of mrlab", database_.getFilename());
  if (version != format_version) {
    fail("{} has format {}, and this mrlab reads format {}", database_.getFilename(), version,
         format_version);
  }
  return true;
}

void EntryTable::format(Entry root) {
  database_.exec(schema);
  database_.exec(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, format_version));
  insert(root);
}

Entry EntryTable::root() {
  const std::vector<Entry> found = entries_of(bound(select_where("parent = 0")), "/");
  if (found.empty()) throw SQLite::Exception("it has no root folder");
  return found.front();
}

std::optional<Entry> EntryTable::child(const Entry& folder, const std::string& name) {
  const std::vector<Entry> found =
      entries_of(bound(select_where("parent = ? AND name = ?"), folder.id, name), folder.path);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<Entry> EntryTable::children(const Entry& folder, const std::string& prefix) {
  // Names are UTF-8, which never has the byte 0xFF.
  return entries_of(
      bound(select_where("parent = ? AND name >= ? AND name < ?"), folder.id, prefix, prefix + '\xFF'),
      folder.path);
}

std::vector<Entry> EntryTable::subfolders(const Entry& folder) {
  const std::string sql = fmt::format(
      "SELECT {} FROM entries INDEXED BY subfolders WHERE parent = ? AND content IS NULL ORDER BY name",
      columns);
  return entries_of(bound(sql, folder.id), folder.path);
}

Replicas EntryTable::replicas(const Entry& file) {
  SQLite::Statement& select = bound("SELECT replicas FROM entries WHERE id = ?", file.id);
  select.executeStep();
  Replicas replicas;
  for (const auto block : absl::StrSplit(select.getColumn(0).getString(), ' ', absl::SkipEmpty())) {
    std::vector<NodeId>& nodes = replicas.emplace_back();
    for (const auto text : absl::StrSplit(block, ',')) {
      if (NodeId node = 0; absl::SimpleAtoi(text, &node)) nodes.push_back(node);
    }
  }
  return replicas;
}

void EntryTable::set_replicas(const Entry& file, const Replicas& replicas) {
  std::string text;
  for (const std::vector<NodeId>& nodes : replicas)
    text += (text.empty() ? "" : " ") + absl::StrJoin(nodes, ",");
  bound("UPDATE entries SET replicas = ? WHERE id = ?", text, file.id).exec();
}

void EntryTable::insert(Entry& entry) {
  store_entry(bound(fmt::format("INSERT INTO entries ({}) VALUES ({})", columns, column_values)), entry);
  entry.id = database_.getLastInsertRowid();
}

void EntryTable::update(const Entry& entry) {
  store_entry(bound(fmt::format("UPDATE entries SET ({}) = ({}) WHERE id = ?1", columns, column_values)),
              entry);
}

void EntryTable::erase(const Entry& entry) {
  bound(fmt::format("{} INSERT INTO released (content, bytes) SELECT DISTINCT content, bytes FROM entries "
                    "WHERE id IN subtree AND +content IS NOT NULL",
                    with_subtree),
        entry.id)
      .exec();
  bound(fmt::format("{} DELETE FROM entries WHERE id IN subtree", with_subtree), entry.id).exec();
}

void EntryTable::add_usage(std::span<const Entry> folders, const Usage& usage, int sign) {
  for (const Entry& folder : folders) {
    bound(
        "UPDATE entries SET folders = folders + ?, files = files + ?, bytes = bytes + ?, "
        "replicated_bytes = replicated_bytes + ? WHERE id = ?",
        sign * usage.folders, sign * usage.files, sign * usage.bytes, sign * usage.replicated_bytes,
        folder.id)
        .exec();
  }
}

void EntryTable::set_modified(const Entry& entry, std::int64_t time_ms) {
  bound("UPDATE entries SET modified_ms = ? WHERE id = ?", time_ms, entry.id).exec();
}

void EntryTable::release(const std::string& content, std::int64_t bytes) {
  bound("INSERT INTO released (content, bytes) VALUES (?, ?)", content, bytes).exec();
}

std::int64_t EntryTable::released_bytes() {
  // Even an empty content takes a row here and in the store.
  return database_.execAndGet("SELECT total(bytes + 100) FROM released").getInt64();
}

std::pair<std::set<std::string>, std::int64_t> EntryTable::released() {
  std::set<std::string> hashes;
  std::int64_t mark = 0;
  for (SQLite::Statement& select = bound("SELECT id, content FROM released ORDER BY id");
       select.executeStep();) {
    mark = select.getColumn(0).getInt64();
    hashes.insert(select.getColumn(1).getString());
  }
  return {std::move(hashes), mark};
}

void EntryTable::forget_released(std::int64_t mark) {
  bound("DELETE FROM released WHERE id <= ?", mark).exec();
}

}  // namespace mrlab
