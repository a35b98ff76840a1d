#include "recording/content_store.h"

#include <SQLiteCpp/SQLiteCpp.h>
#define XXH_INLINE_ALL
#include <fmt/core.h>
#include <xxhash.h>

#include <cstdio>

namespace mrlab {
namespace {

constexpr std::size_t hash_length = 32;

std::string hash_of(const Content& content, const Monitor& monitor) {
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  content.for_each_piece([&](std::int64_t /*offset*/, std::string_view piece) {
    monitor.throw_if_cancelled();
    XXH3_128bits_update(&state, piece.data(), piece.size());
  });
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

// Hashes come from databases, and must not lead out of the store.
bool is_hash(const std::string& text) {
  return text.size() == hash_length && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

template <class Use>
void with_small_contents(const Path& folder, const Use& use) {
  constexpr int busy_timeout_ms = 60'000;
  const Path file = folder / "small.sqlite";
  try {
    SQLite::Database database(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, busy_timeout_ms);
    if (!database.tableExists("contents")) {
      database.exec(
          "PRAGMA auto_vacuum = FULL; CREATE TABLE IF NOT EXISTS contents (hash TEXT PRIMARY KEY, bytes "
          "BLOB)");
    }
    use(database);
  } catch (const SQLite::Exception& error) {
    fail("cannot use {}: {}", file.string(), error.what());
  }
}

}  // namespace

std::string ContentStore::Batch::add(const ContentPtr& content, const Monitor& monitor) {
  std::string hash = hash_of(*content, monitor);
  if (content->size() <= largest_small_content) {
    small_.emplace(hash, content);
  } else if (!std::filesystem::exists(store_.folder_ / hash) && staged_files_.insert(hash).second) {
    const File file = File::create(staging_ / hash);
    content->for_each_piece([&](std::int64_t offset, std::string_view piece) {
      monitor.throw_if_cancelled();
      file.write_at(offset, piece);
      file.start_sync(offset, std::ssize(piece));
    });
    file.sync();
  }
  return hash;
}

void ContentStore::Batch::commit() {
  make_folders(store_.folder_);
  with_small_contents(store_.folder_, [this](SQLite::Database& database) {
    database.exec("BEGIN IMMEDIATE");
    SQLite::Statement insert(database, "INSERT OR IGNORE INTO contents VALUES (?, ?)");
    for (const auto& [hash, content] : small_) {
      const std::string bytes = content->read_all();
      insert.bind(1, hash);
      insert.bindNoCopy(2, static_cast<const void*>(bytes.data()), static_cast<int>(bytes.size()));
      insert.exec();
      insert.reset();
    }
    // Within the transaction, so that a file that another command has just stored is not replaced under its
    // readers.
    for (const std::string& hash : staged_files_) {
      if (!std::filesystem::exists(store_.folder_ / hash)) move_file(staging_ / hash, store_.folder_ / hash);
    }
    database.exec("COMMIT");
  });
  if (!staged_files_.empty()) File::open(store_.folder_).sync();
}

std::vector<ContentPtr> ContentStore::open(const std::vector<std::string>& hashes) const {
  std::vector<ContentPtr> contents;
  make_folders(folder_);
  with_small_contents(folder_, [&](SQLite::Database& database) {
    SQLite::Statement select(database, "SELECT bytes FROM contents WHERE hash = ?");
    for (const std::string& hash : hashes) {
      select.reset();
      select.bind(1, hash);
      if (select.executeStep()) {
        contents.push_back(content_of_bytes(select.getColumn(0).getString()));
      } else if (is_hash(hash) && std::filesystem::exists(folder_ / hash)) {
        contents.push_back(content_of_file(folder_ / hash));
      } else {
        fail("this run's files are not in {}", folder_.string());
      }
    }
  });
  return contents;
}

void ContentStore::remove(const std::set<std::string>& hashes) const {
  if (hashes.empty()) return;
  make_folders(folder_);
  with_small_contents(folder_, [&](SQLite::Database& database) {
    database.exec("BEGIN IMMEDIATE");
    SQLite::Statement erase(database, "DELETE FROM contents WHERE hash = ?");
    for (const std::string& hash : hashes) {
      erase.bind(1, hash);
      if (erase.exec() == 0 && is_hash(hash)) std::filesystem::remove(folder_ / hash);
      erase.reset();
    }
    database.exec("COMMIT");
  });
}

void ContentStore::remove_all_but(const std::set<std::string>& hashes) const {
  make_folders(folder_);
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    const std::string name = entry.path().filename();
    if (name.size() == hash_length && !hashes.contains(name)) std::filesystem::remove(entry.path());
  }
  with_small_contents(folder_, [&](SQLite::Database& database) {
    database.exec("BEGIN IMMEDIATE; CREATE TEMP TABLE kept (hash TEXT PRIMARY KEY)");
    SQLite::Statement keep(database, "INSERT INTO kept VALUES (?)");
    for (const std::string& hash : hashes) {
      keep.bind(1, hash);
      keep.exec();
      keep.reset();
    }
    database.exec("DELETE FROM contents WHERE hash NOT IN kept; COMMIT");
  });
}

}  // namespace mrlab
