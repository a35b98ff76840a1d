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

int format_of(const SQLite::Database& database) {
  const sql::Statement pragma(database, "PRAGMA user_version");
  pragma.step();
  return sqlite3_column_int(pragma.get(), 0);
}

SQLite::Database open_checked(const Path& file) {
  SQLite::Database database(file.string(), SQLite::OPEN_READONLY | SQLite::OPEN_NOMUTEX);
  // A view in a table's place could compute for ever.
  sqlite3_db_config(database.getHandle(), SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  if (database.execAndGet("PRAGMA application_id").getInt() != schema::application_id) {
    fail("it is not an mrlab recording");
  }
  const int version = format_of(database);
  if (version < 1 || version > schema::format_version) {
    fail("it has format {}, and this mrlab reads up to format {}; use a newer mrlab", version,
         schema::format_version);
  }
  return database;
}

template <class Table, class Row>
void read_table(const SQLite::Database& database, const Table& table, std::size_t job,
                std::vector<Row>& rows) {
  const int format = format_of(database);
  if (format < table.first_format) return;
  const std::string names = std::apply(
      [&](const auto&... column) {
        return ((column.first_format <= format ? ", " + std::string(column.name) : "") + ...);
      },
      table.columns);
  const sql::Statement select(
      database, fmt::format("SELECT id{} FROM {} ORDER BY id", names, schema::name_for_job(table.name, job)));
  while (select.step()) {
    if (sqlite3_column_int64(select.get(), 0) != std::ssize(rows))
      fail("rows are missing from {}", table.name);
    Row& row = rows.emplace_back();
    int index = 0;
    const auto read = [&]<class Value>(const schema::Column<Row, Value>& column) {
      if (column.first_format <= format)
        row.*column.member = sql::Value<Value>::read(sqlite3_column_value(select.get(), ++index));
    };
    std::apply([&](const auto&... columns) { (read(columns), ...); }, table.columns);
  }
}

std::vector<RunInfo> read_infos(const SQLite::Database& database) {
  std::vector<RunInfo> rows;
  read_table(database, schema::run, 0, rows);
  if (rows.empty()) fail("it describes no job");
  return rows;
}

Recording read_job(const Path& file, RunInfo info, std::size_t job) {
  Recording recording;
  recording.info = std::move(info);
  std::vector<std::function<void()>> readers;
  schema::for_each_table(recording, [&](const auto& table, auto& rows) {
    readers.emplace_back([&file, table, job, &rows] { read_table(open_checked(file), table, job, rows); });
  });
  parallel_for(static_cast<int>(readers.size()), 4, [&](int index) { readers[index](); });
  recording.work.maps = recording.info.maps;
  recording.work.reduces = recording.info.reduces;
  recording.work.has_every_record = recording.info.has_every_record;
  recording.timeline.end = recording.info.duration;
  // Format 1 knew no other way to fail.
  if (recording.info.status == Status::failed && format_of(open_checked(file)) == 1) {
    for (AttemptId id = 0; id < std::ssize(recording.timeline.attempts); ++id) {
      if (recording.timeline.attempts[id].failure == std::ssize(recording.work.failures) - 1)
        recording.info.fatal_attempt = id;
    }
  }
  validate(recording);
  return recording;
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

std::vector<Recording> read_recording(const Path& file) {
  return explain_failure(file, [&] {
    std::vector<Recording> jobs;
    for (RunInfo& info : read_infos(open_checked(file)))
      jobs.push_back(read_job(file, std::move(info), jobs.size()));
    return jobs;
  });
}

RunSummary read_summary(const Path& file) {
  return explain_failure(file, [&] {
    const SQLite::Database database = open_checked(file);
    std::optional<RunSummary> whole;
    for (std::size_t job = 0; RunInfo & info : read_infos(database)) {
      RunSummary summary{std::move(info), {}, {}};
      read_table(database, schema::counters, job, summary.counters);
      read_table(database, schema::findings, job, summary.findings);
      read_table(database, schema::user_counters, job++, summary.user_counters);
      whole ? whole->add(summary) : void(whole = std::move(summary));
    }
    return *whole;
  });
}

std::vector<FileUse> read_file_uses(const Path& file) {
  return explain_failure(file, [&] {
    std::vector<FileUse> uses;
    const SQLite::Database database = open_checked(file);
    read_table(database, schema::file_uses, read_infos(database).size() - 1, uses);
    return uses;
  });
}

}  // namespace mrlab
