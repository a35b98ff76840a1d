#pragma once

namespace mrlab::schema {

// For people's own queries, over a run's first job. mrlab itself reads none of them. docs/recording.md has
// examples.
inline constexpr const char* views = R"(
CREATE VIEW task_attempts AS
  SELECT attempts.id AS attempt, tasks.kind || ' ' || tasks.number AS task, 'node' || (node + 1) AS node, locality, outcome,
         start_ns / 1e9 AS start_s, (end_ns - start_ns) / 1e9 AS seconds
  FROM attempts JOIN tasks ON tasks.id = attempts.task WHERE outcome <> 'never_started';
CREATE VIEW phase_seconds AS
  SELECT task, phase, sum(end_ns - start_ns) / 1e9 AS seconds
  FROM spans JOIN task_attempts USING (attempt) GROUP BY task, phase;
CREATE VIEW emitted AS
  SELECT tasks.number AS map, files.path AS file, calls.first_byte, calls.value AS line, pairs.key, pairs.value, pairs.reducer
  FROM pairs JOIN calls ON calls.id = pairs.made_by JOIN operations ON operations.id = calls.operation
    JOIN tasks ON tasks.id = operations.task JOIN splits ON splits.id = tasks.id
    JOIN files ON files.id = coalesce(calls.file, splits.file)
  WHERE operations.kind = 'map';
CREATE VIEW reduce_calls AS
  SELECT tasks.number AS reducer, calls.key, calls.value_count, calls.value AS first_values
  FROM calls JOIN operations ON operations.id = calls.operation JOIN tasks ON tasks.id = operations.task
  WHERE operations.kind = 'reduce' AND NOT calls.is_whole_task;
CREATE VIEW reducer_loads AS
  SELECT tasks.number AS reducer, calls AS keys, records_in, bytes_in, records_out
  FROM operations JOIN tasks ON tasks.id = operations.task WHERE operations.kind = 'reduce';
)";

}  // namespace mrlab::schema
