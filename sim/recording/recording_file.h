#pragma once

#include <span>
#include <vector>

#include "base/file.h"
#include "base/monitor.h"
#include "recording/recording.h"

namespace mrlab {

// Writes a new SQLite file. It is not safe against a crash until the caller has synced and renamed it.
void write_recording(std::span<const Recording> jobs, const Path& file, Monitor& monitor);

// These execute nothing. They fail, naming the cause, on a file that is damaged, foreign or too new.
std::vector<Recording> read_recording(const Path& file);
RunSummary read_summary(const Path& file);
std::vector<FileUse> read_file_uses(const Path& file);

}  // namespace mrlab
