#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <string>
#include <vector>

#include "support/process.h"

namespace mrlab::test {

using Json = nlohmann::json;
using Ids = std::vector<std::string>;

// A folder and a workspace of its own, and a shell to type into.
class Desk : public testing::Test {
 protected:
  Outcome typed(const std::string& line) const {
    return Process({MRLAB_PROGRAM, "shell", "-c", "cd " + scratch_.path().string() + " && " + line},
                   {{"MRLAB_HOME", scratch_.path() / "home"}, {"SHELL", "/bin/bash"}})
        .wait();
  }
  // What a line that must succeed prints.
  std::string said(const std::string& line) const {
    const Outcome outcome = typed(line);
    EXPECT_EQ(outcome.status, 0) << line << "\n" << outcome.err;
    return outcome.out;
  }
  std::string refusal_of(const std::string& line) const {
    const Outcome outcome = typed(line);
    EXPECT_NE(outcome.status, 0) << line;
    return outcome.err;
  }
  Json json_of(const std::string& line) const { return Json::parse(said(line + " --json")); }

  static Ids ids_in(const Json& run, const char* severity = "error") {
    Ids ids;
    for (const Json& finding : run["findings"]) {
      if (finding["severity"] == severity) ids.push_back(finding["id"]);
    }
    return ids;
  }

  Scratch scratch_;
};

}  // namespace mrlab::test
