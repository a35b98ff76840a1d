#include <unistd.h>

#include <cstdio>

#include "base/error.h"
#include "base/file.h"
#include "base/installed.h"
#include "cli/commands.h"

namespace mrlab::cli {

void view(std::vector<std::string> arguments) {
  std::string window = installed_program("mrlab-view");
  if (!std::filesystem::exists(window))
    fail("this mrlab was built without its window ({} is missing)", window);
  std::vector<char*> argv = {window.data()};
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  std::fflush(stdout);
  ::execv(window.c_str(), argv.data());
  fail_with_errno("start", window);
}

}  // namespace mrlab::cli
