#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "base/file.h"

namespace mrlab::test {

struct Outcome {
  int status = 0;  // the exit code, or 128 plus the signal
  std::string out;
  std::string err;
};

// A child process, killed if it is still running when this goes.
class Process {
 public:
  // An empty value in `environment` removes the variable.
  explicit Process(const std::vector<std::string>& command,
                   const std::map<std::string, std::string>& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  Outcome wait();

 private:
  TemporaryFolder streams_;
  pid_t id_;
};

class Scratch : public TemporaryFolder {
 public:
  Scratch() : TemporaryFolder(std::filesystem::temp_directory_path(), "mrlab-test-") {}
  // Writes a file, with its folders, and returns its path.
  Path write(const Path& name, std::string_view bytes) const;
};

}  // namespace mrlab::test
