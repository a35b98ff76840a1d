#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/process.h"

namespace mrlab::test {

using Words = std::vector<std::string>;
using Variables = std::map<std::string, std::string>;

// An empty workspace, and a working folder to run mrlab in.
class Lab : public Scratch {
 public:
  Lab() { make_folders(local()); }

  Path home() const { return path() / "home"; }
  Path local() const { return path() / "local"; }
  void write_local(const Path& name, std::string_view bytes) const { write("local" / name, bytes); }

  Outcome mrlab(const Words& arguments, Variables variables = {}) const {
    Words command = {"env", "-C", local(), MRLAB_PROGRAM};
    command.insert(command.end(), arguments.begin(), arguments.end());
    variables.insert(
        {{"MRLAB_HOME", home()}, {"MRLAB_CLUSTER", ""}, {"HADOOP_USER_NAME", ""}, {"SHELL", "/bin/sh"}});
    return Process(command, variables).wait();
  }
  Outcome dfs(Words arguments, const Variables& variables = {}) const {
    arguments.insert(arguments.begin(), {"hdfs", "dfs"});
    return mrlab(arguments, variables);
  }
  Outcome shell(const std::string& command, const Variables& variables = {}) const {
    return mrlab({"shell", "-c", command}, variables);
  }
};

}  // namespace mrlab::test
