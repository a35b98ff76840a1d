#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "filesystem/file_system.h"

namespace mrlab {

// A file or folder as it is stored.
struct Entry : FileStatus {
  std::int64_t parent = 0;
  std::string content;  // a file's hash in the content store
  Usage usage;
};

// The database of one HDFS. It knows no rules: FileSystem has those. docs/shell.md describes the format.
class EntryTable {
 public:
  explicit EntryTable(const Path& file);

  // Every other call belongs inside one of these two.
  template <class Work>
  auto read(const Work& work) {
    return transact("BEGIN", work);
  }
  template <class Work>
  auto write(const Work& work) {
    return transact("BEGIN IMMEDIATE", work);
  }

  // Fails for a format that this mrlab does not know.
  bool is_formatted();
  // Makes the tables, and the root from `root`.
  void format(Entry root);

  Entry root();
  std::optional<Entry> child(const Entry& folder, const std::string& name);
  std::vector<Entry> children(const Entry& folder, const std::string& prefix = {});
  std::vector<Entry> subfolders(const Entry& folder);
  Replicas replicas(const Entry& file);

  // Sets the entry's id.
  void insert(Entry& entry);
  void update(const Entry& entry);
  void set_replicas(const Entry& file, const Replicas& replicas);
  // With all that lies below it. Its contents are released.
  void erase(const Entry& entry);
  // Adds `sign` times `usage` to each of the folders.
  void add_usage(std::span<const Entry> folders, const Usage& usage, int sign);
  void set_modified(const Entry& entry, std::int64_t time_ms);

  // Released contents are those that the store may no longer need.
  void release(const std::string& content, std::int64_t bytes);
  std::int64_t released_bytes();
  // Gives the hashes, and a mark for forget_released().
  std::pair<std::set<std::string>, std::int64_t> released();
  void forget_released(std::int64_t mark);

 private:
  class Transaction {
   public:
    Transaction(EntryTable& table, const char* begin);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();
    void commit();

   private:
    EntryTable& table_;
  };

  template <class Work>
  auto transact(const char* begin, const Work& work) {
    try {
      Transaction transaction(*this, begin);
      if constexpr (std::is_void_v<decltype(work())>) {
        work();
        transaction.commit();
      } else {
        auto result = work();
        transaction.commit();
        return result;
      }
    } catch (const SQLite::Exception& error) {
      fail("cannot use {}: {}", database_.getFilename(), error.what());
    }
  }

  template <class... Values>
  SQLite::Statement& bound(const std::string& sql, const Values&... values);
  void reset_statements();

  SQLite::Database database_;
  std::map<std::string, SQLite::Statement> statements_;
};

}  // namespace mrlab
