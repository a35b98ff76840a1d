#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>

#include <span>

#include "recording/recording_file.h"
#include "recording/schema.h"
#include "recording/sql_statement.h"
#include "recording/sql_values.h"
#include "recording/sql_views.h"

namespace mrlab {
namespace {

// Many rows to a statement make inserts about twice as fast.
constexpr std::size_t rows_per_insert = 50;

template <class Row, class Value>
std::string definition_of(const schema::Column<Row, Value>& column) {
  return fmt::format(", {} {}", column.name, sql::Value<Value>::type);
}

template <class Table, class Row>
void insert_rows(const SQLite::Database& database, const Table& table, std::span<const Row> rows,
                 std::size_t at_once, std::size_t first_id, Monitor& monitor) {
  if (rows.empty()) return;
  const std::vector<char> marks(std::tuple_size_v<decltype(table.columns)> + 1, '?');
  const std::vector<std::string> tuples(at_once, fmt::format("({})", fmt::join(marks, ",")));
  const sql::Statement insert(database,
                              fmt::format("INSERT INTO {} VALUES {}", table.name, fmt::join(tuples, ",")));
  for (; !rows.empty(); rows = rows.subspan(at_once)) {
    int index = 0;
    for (const Row& row : rows.first(at_once)) {
      sql::Value<std::size_t>::bind(insert.get(), ++index, first_id++);
      const auto bind = [&]<class Value>(const Value& value) {
        sql::Value<Value>::bind(insert.get(), ++index, value);
      };
      std::apply([&](const auto&... columns) { (bind(row.*columns.member), ...); }, table.columns);
    }
    insert.step();
    monitor.advance(static_cast<std::int64_t>(at_once));
  }
}

template <class Table, class Row>
void write_table(SQLite::Database& database, Table table, std::size_t job, std::span<const Row> rows,
                 Monitor& monitor) {
  const std::string name = schema::name_for_job(table.name, job);
  table.name = name;
  const std::string columns =
      std::apply([](const auto&... column) { return (definition_of(column) + ...); }, table.columns);
  database.exec(fmt::format("CREATE TABLE {} (id INTEGER PRIMARY KEY{})", table.name, columns));
  const std::size_t in_batches = rows.size() - rows.size() % rows_per_insert;
  insert_rows(database, table, rows.first(in_batches), rows_per_insert, 0, monitor);
  insert_rows(database, table, rows.subspan(in_batches), 1, in_batches, monitor);
}

}  // namespace

void write_recording(std::span<const Recording> jobs, const Path& file, Monitor& monitor) {
  std::int64_t total_rows = 0;
  std::vector<RunInfo> infos;
  for (const Recording& job : jobs) {
    infos.push_back(job.info);
    schema::for_each_table(job,
                           [&](const auto& /*table*/, const auto& rows) { total_rows += std::ssize(rows); });
  }
  monitor.begin("recording", total_rows);
  try {
    SQLite::Database database(file.string(),
                              SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_NOMUTEX);
    database.exec(
        fmt::format("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN; PRAGMA application_id = {}; "
                    "PRAGMA user_version = {}",
                    schema::application_id, schema::format_version));
    write_table(database, schema::run, 0, std::span<const RunInfo>(infos), monitor);
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      schema::for_each_table(jobs[job], [&](const auto& table, const auto& rows) {
        write_table(database, table, job, std::span(rows), monitor);
      });
    }
    database.exec(schema::views);
    database.exec("COMMIT");
  } catch (const SQLite::Exception& error) {
    fail("cannot write the recording {}: {}", file.string(), error.what());
  }
}

}  // namespace mrlab
