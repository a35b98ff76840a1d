#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Exception.h>
#include <sqlite3.h>

#include <memory>
#include <string>

namespace mrlab::sql {

// A prepared statement that gives its handle out, for sql::Value.
class Statement {
 public:
  Statement(const SQLite::Database& database, const std::string& text) : database_(database.getHandle()) {
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v2(database_, text.c_str(), -1, &prepared, nullptr) != SQLITE_OK)
      throw SQLite::Exception(database_);
    statement_.reset(prepared);
  }

  sqlite3_stmt* get() const { return statement_.get(); }
  // True when there is a row. Otherwise the statement is ready to run again.
  bool step() const {
    const int status = sqlite3_step(get());
    if (status == SQLITE_ROW) return true;
    if (status != SQLITE_DONE) throw SQLite::Exception(database_);
    sqlite3_reset(get());
    return false;
  }

 private:
  sqlite3* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_{nullptr, sqlite3_finalize};
};

}  // namespace mrlab::sql
