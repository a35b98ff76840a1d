#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <map>
#include <string>
#include <vector>

#include "support/process.h"

namespace mrlab::test {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

// What Hadoop 3.4.2 wrote for two jobs on RealCluster: a word count of three maps and two reducers, with a
// binary history, and a Streaming job whose mapper fails, with a JSON one.
inline Path fixture(const std::string& name) {
  return Path(MRLAB_SOURCE_DIR) / "tests/history/fixtures" / name;
}

// mrlab as a user runs it, in a workspace of its own.
class HistoryLab : public testing::Test {
 protected:
  static Words command(Words arguments) {
    arguments.insert(arguments.begin(), MRLAB_PROGRAM);
    return arguments;
  }
  Outcome mrlab(const Words& arguments) const { return Process(command(arguments), environment_).wait(); }
  Json json(const Words& arguments) const {
    const Outcome outcome = mrlab(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Json::parse(outcome.out);
  }
  std::string at(const std::string& name) const { return scratch_.path() / name; }

  void expect_refusal(const Words& arguments, const std::string& cause) const {
    const Json runs = json({"runs", "list", "--json"});
    const Outcome outcome = mrlab(arguments);
    EXPECT_EQ(outcome.status, 1) << cause;
    EXPECT_THAT(outcome.err, testing::AllOf(testing::HasSubstr("mrlab: "), testing::HasSubstr(cause)));
    EXPECT_EQ(json({"runs", "list", "--json"}), runs) << cause;
  }

  Scratch scratch_;
  std::map<std::string, std::string> environment_ = {{"MRLAB_HOME", at("home")}, {"HADOOP_CONF_DIR", ""}};
};

}  // namespace mrlab::test
