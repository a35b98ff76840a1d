#pragma once

#include <memory>
#include <optional>

#include "box/confinement.h"
#include "box/trial.h"
#include "process/child_process.h"

namespace mrlab {

// Something is wrong with the grader or its machine, and not with what is being graded.
class GraderFault : public Error {
 public:
  using Error::Error;
};

// Another mrlab, confined, that runs one author's code as often as it is asked. Nothing in it knows the right
// answers, and that code can reach neither its memory nor its pipes. Use it on one thread only.
class Box {
 public:
  // Throws GraderFault if it cannot be confined as asked.
  Box(const Confinement& confinement, const Monitor& monitor);
  Box(const Box&) = delete;
  Box& operator=(const Box&) = delete;
  ~Box();

  // Throws GraderFault, saying what to install, unless this program is there.
  void require(const std::string& program);
  // Every input and side file must have content. Once a limit has been passed, every run fails with that.
  Trial run(const Scenario& scenario, int most_seconds, bool records = false);
  Aftermath run_commands(const Files& files, const std::vector<std::string>& paths, int most_seconds);

 private:
  // None if a limit has been passed.
  std::optional<Reader> ask(Writer& request, int most_seconds);

  std::optional<TemporaryFolder> folder_;
  Inbox inbox_;
  std::string printed_;
  std::optional<ChildProcess> process_;
  std::optional<Watchdog> watchdog_;
};

// The other end, on standard input and output.
void serve_box();
inline constexpr std::string_view box_command = "grading-box";

}  // namespace mrlab
