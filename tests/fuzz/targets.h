#pragma once

#include <string_view>

// Each takes any bytes. It may throw a std::runtime_error, which users would see as a message, and must do
// nothing worse.
namespace mrlab::fuzz {

// Lines of arguments for `hdfs dfs`, separated by spaces.
void shell(std::string_view bytes);
// Three lines of options, separator and key.
void key_fields(std::string_view bytes);
// What a worker answers when asked for its job, a line "====", and what it answers as each task.
void worker(std::string_view bytes);
// A console log, or a history in JSON.
void history(std::string_view bytes);
// The name of a sample recording, and lines "TABLE ROW COLUMN VALUE" that change it.
void recording(std::string_view bytes);
// As a scenario's recipe, a CSV file, an answer sheet and a lesson's text.
void typed(std::string_view bytes);

}  // namespace mrlab::fuzz
