#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>

#include <functional>

#include "base/parallel.h"
#include "recording/recording_file.h"
#include "recording/schema.h"
#include "recording/sql_statement.h"
#include "recording/sql_values.h"
#include "recording/validate.h"

namespace mrlab {
namespace {

SQLite::Database open_checked(const Path& file) {
  SQLite::Database database(file.string(), SQLite::OPEN_READONLY | SQLite::OPEN_NOMUTEX);
  // A view in a table's place could compute for ever.
  sqlite3_db_config(database.getHandle(), SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  if (database.execAndGet("PRAGMA application_id").getInt() != schema::application_id) {
    fail("it is not an mrlab recording");
  }
  const int version = database.execAndGet("PRAGMA user_version").getInt();
  if (version != schema::format_version) {
    fail("it has format {}, and this mrlab reads format {}; use a newer mrlab", version,
         schema::format_version);
  }
  return database;
}

template <class Table, class Row>
void read_table(const SQLite::Database& database, const Table& table, std::vector<Row>& rows) {
  const std::string names = std::apply(
      [](const auto&... column) { return ((", " + std::string(column.name)) + ...); }, table.columns);
  const sql::Statement select(database, fmt::format("SELECT id{} FROM {} ORDER BY id", names, table.name));
  while (select.step()) {
    if (sqlite3_column_int64(select.get(), 0) != std::ssize(rows))
      fail("rows are missing from {}", table.name);
    Row& row = rows.emplace_back();
    int index = 0;
    const auto read = [&]<class Value>(Value& value) {
      value = sql::Value<Value>::read(sqlite3_column_value(select.get(), ++index));
    };
    std::apply([&](const auto&... columns) { (read(row.*columns.member), ...); }, table.columns);
  }
}

RunInfo read_info(const SQLite::Database& database) {
  std::vector<RunInfo> rows;
  read_table(database, schema::run, rows);
  if (rows.size() != 1) fail("it does not describe one run");
  return std::move(rows.front());
}

template <class Read>
auto explain_failure(const Path& file, const Read& read) {
  File::open(file);
  try {
    return read();
  } catch (const std::runtime_error& error) {
    fail("cannot open the recording {}: {}", file.string(), error.what());
  }
}

}  // namespace

Recording read_recording(const Path& file) {
  return explain_failure(file, [&] {
    Recording recording;
    recording.info = read_info(open_checked(file));
    std::vector<std::function<void()>> readers;
    schema::for_each_table(recording, [&](const auto& table, auto& rows) {
      readers.emplace_back([&file, table, &rows] { read_table(open_checked(file), table, rows); });
    });
    parallel_for(static_cast<int>(readers.size()), 4, [&](int index) { readers[index](); });
    recording.work.maps = recording.info.maps;
    recording.work.reduces = recording.info.reduces;
    recording.work.has_every_record = recording.info.has_every_record;
    recording.timeline.end = recording.info.duration;
    validate(recording);
    return recording;
  });
}

RunSummary read_summary(const Path& file) {
  return explain_failure(file, [&] {
    const SQLite::Database database = open_checked(file);
    RunSummary summary{read_info(database), {}};
    read_table(database, schema::counters, summary.counters);
    return summary;
  });
}

std::vector<FileUse> read_file_uses(const Path& file) {
  return explain_failure(file, [&] {
    std::vector<FileUse> uses;
    read_table(open_checked(file), schema::file_uses, uses);
    return uses;
  });
}

}  // namespace mrlab
