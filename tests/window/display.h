// Drives the real window on a virtual display, with clicks and keys.
#pragma once

#include <fcntl.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <csignal>
#include <functional>
#include <map>
#include <thread>

#include "support/process.h"

namespace mrlab::test {

using namespace std::chrono_literals;
using Json = nlohmann::json;
using Words = std::vector<std::string>;

// False if it has not come true in time.
inline bool eventually(const std::function<bool()>& holds) {
  for (int attempt = 0; attempt < 3000; ++attempt) {
    if (holds()) return true;
    std::this_thread::sleep_for(10ms);
  }
  return false;
}

class Display : public testing::Test {
 protected:
  void SetUp() override { start_display({}); }
  void TearDown() override {
    window_.reset();
    stop_display();
  }

  void stop_display() {
    ::kill(server_->id(), SIGTERM);
    server_->wait();
  }
  void start_display(const Words& options) {
    const Path number = scratch_.write("display", "");
    const int descriptor = ::open(number.c_str(), O_WRONLY);
    Words command = {"Xvfb",      "-displayfd", std::to_string(descriptor),
                     "-screen",   "0",          "1920x1080x24",
                     "-nolisten", "tcp",        "-noreset"};
    command.insert(command.end(), options.begin(), options.end());
    server_.emplace(command);
    ::close(descriptor);
    ASSERT_TRUE(eventually([&] { return read_file(number).ends_with('\n'); })) << "Xvfb did not start";
    environment_["DISPLAY"] = fmt::format(":{}", std::stoi(read_file(number)));
  }

  Words in_scratch(Words arguments) const {
    arguments.insert(arguments.begin(), {"env", "-C", scratch_.path(), MRLAB_PROGRAM});
    return arguments;
  }
  Outcome mrlab(const Words& arguments) const { return Process(in_scratch(arguments), environment_).wait(); }

  void open(Words arguments) {
    arguments.insert(arguments.begin(), {"view", "--size", "1280x720", "--state-file", "state.json"});
    std::filesystem::remove(scratch_.path() / "state.json");
    window_.emplace(in_scratch(arguments), environment_);
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(scratch_.path() / "state.json"); }));
    xdotool({"search", "--sync", "--onlyvisible", "--name", "^mrlab$", "windowmove", "0", "0", "windowfocus",
             "--sync"});
  }

  Json state() const { return Json::parse(read_file(scratch_.path() / "state.json")); }
  // `place` is a JSON pointer without its first slash.
  testing::AssertionResult becomes(const std::string& place, const Json& expected) const {
    const auto value = [&] { return state().value(Json::json_pointer("/" + place), Json()); };
    if (eventually([&] { return value() == expected; })) return testing::AssertionSuccess();
    return testing::AssertionFailure() << place << " is " << value() << ", not " << expected;
  }
  bool shows(const std::string& text) const {
    return eventually([&] {
      return std::ranges::any_of(state()["texts"], [&](const Json& drawn) { return drawn["text"] == text; });
    });
  }

  void xdotool(Words arguments) const {
    arguments.insert(arguments.begin(), "xdotool");
    const Outcome outcome = Process(arguments, environment_).wait();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
  void press(Words keys) const {
    keys.insert(keys.begin(), "key");
    xdotool(keys);
  }
  // xdotool types a carriage return as Enter.
  void type(std::string text) const {
    std::ranges::replace(text, '\n', '\r');
    xdotool({"type", "--", text});
  }
  void point_at(const std::string& target, double across = 0.5, double down = 0.5) const {
    Json box;
    ASSERT_TRUE(eventually([&] { return !(box = state()["targets"][target]).is_null(); }))
        << "there is no " << target;
    const auto pixel = [&](int axis, double fraction) {
      return fmt::format("{:.0f}", box[axis].get<double>() + box[axis + 2].get<double>() * fraction);
    };
    xdotool({"mousemove", pixel(0, across), pixel(1, down)});
  }
  void click(const std::string& target, double across = 0.5, double down = 0.5) const {
    point_at(target, across, down);
    xdotool({"click", "1"});
  }

  Scratch scratch_;
  std::map<std::string, std::string> environment_ = {{"MRLAB_HOME", scratch_.path() / "home"},
                                                     {"LC_ALL", "C.UTF-8"}};
  std::optional<Process> server_;
  std::optional<Process> window_;
};

inline void expect_tidy(const Json& texts, double width, double height) {
  EXPECT_GT(texts.size(), 30);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const std::array<double, 4> a = texts[i]["box"];
    EXPECT_FALSE(texts[i]["cut"]) << texts[i]["text"];
    EXPECT_TRUE(a[0] >= 0 && a[1] >= 0 && a[0] + a[2] <= width && a[1] + a[3] <= height) << texts[i]["text"];
    for (std::size_t j = 0; j < i; ++j) {
      const std::array<double, 4> b = texts[j]["box"];
      // A line's box is taller than its letters.
      const bool overlaps =
          std::min(a[0] + a[2], b[0] + b[2]) > std::max(a[0], b[0]) + 0.5 &&
          std::min(a[1] + a[3], b[1] + b[3]) > std::max(a[1], b[1]) + 0.25 * std::min(a[3], b[3]);
      EXPECT_FALSE(overlaps) << texts[i]["text"] << " and " << texts[j]["text"];
    }
  }
}

}  // namespace mrlab::test
