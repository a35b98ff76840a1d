#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/process.h"

namespace mrlab::test {

// A folder with the files that the docs' commands name, and with a workspace of its own in `home`.
class ReadersFolder : public Scratch {
 public:
  ReadersFolder();

  // For bash, in this folder, with mrlab and Hadoop's programs on the PATH.
  std::vector<std::string> command(const std::string& script) const;
  Outcome typed(const std::string& script) const { return Process(command(script), environment).wait(); }

  std::map<std::string, std::string> environment;
};

// The text of a page's fenced blocks in this language.
std::vector<std::string> blocks_of(const Path& page, const std::string& language);

}  // namespace mrlab::test
