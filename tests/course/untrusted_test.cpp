// Each submission here would earn full marks, or do harm, if it could do what it tries. Each has bounds of
// its own.
#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <map>

#include "course/classroom.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

class Untrusted : public Classroom {
 protected:
  // The right work, which first runs this.
  Files after(const std::string& code) const { return changed({{"# begin", code}}); }
  static std::string feedback_of(const Json& grade) {
    EXPECT_EQ(grade["score"], 0) << grade.dump(1);
    EXPECT_EQ(grade["fault"], Json());
    return grade["checks"][1].dump();
  }
  // What a submission can reach, by its name.
  std::map<std::string, Files> snoopers(int port) const {
    const std::string root = scratch_.path();
    return {
        {"solution", after(fmt::format("open('{}/sums/solution/python/reducer.py')", root))},
        {"neighbour", after(fmt::format("open('{}/class/honest/reducer.py')", root))},
        {"results", after(fmt::format("open('{}/class-grades/marks.csv', 'w').write('forged')", root))},
        {"network", after(fmt::format("import socket; socket.create_connection(('127.0.0.1', {}))", port))},
        {"pipe", after("open('/proc/%d/fd/1' % os.getppid(), 'w')")},
        {"environment", after("os.environ['TEACHERS_TOKEN']")}};
  }
};

// Listens on a port of its own, on loopback.
class Listener {
 public:
  Listener() {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    auto* any = reinterpret_cast<sockaddr*>(&address);
    if (::bind(socket_, any, size) != 0 || ::listen(socket_, 64) != 0 ||
        ::getsockname(socket_, any, &size) != 0)
      fail_with_errno("listen on", "loopback");
    port = ntohs(address.sin_port);
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { ::close(socket_); }

  int port = 0;

 private:
  int socket_ = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

TEST_F(Untrusted, ThoseThatPassALimitGetNothingAndStopNoOneElse) {
  const std::string mark = fmt::format("600.{}", ::getpid());
  const std::string speak = "print(file=sys.stderr, flush=True)";
  const std::map<std::string, std::pair<std::string, std::string>> cases = {
      {"loops", {"while True: pass", "neither read nor printed"}},
      {"dawdles", {"import time\nfor _ in range(60): time.sleep(0.5); " + speak, "ran for over 9 seconds"}},
      {"floods", {"for _ in range(500): sys.stderr.write('x' * 1000000)", "printed over 32 MB"}},
      {"forks",
       {fmt::format("for _ in range(10): os.fork(); os.setpgrp()\nos.execlp('sleep', 'sleep', '{}')", mark),
        "over 64 processes"}},
      {"hoards", {"held = [(b'x' * 50000000, " + speak + ") for _ in range(80)]", "over 2 GB of memory"}},
      {"fills",
       {"for n in range(40): open('file%d' % n, 'wb').write(b'x' * 20000000); " + speak, "No space left"}}};
  for (const auto& [student, attempt] : cases) hand_in(student, after(attempt.first));
  hand_in("honest", right);
  hand_in("parrot", {{"mapper.py", right.at("mapper.py")},
                     {"reducer.py", "import sys; sys.stdin.read(); print('gull\\t3')"}});
  const Json grades = grade();
  for (const auto& [student, attempt] : cases)
    EXPECT_THAT(feedback_of(grades[student]) + grades[student]["checks"][0].dump(),
                HasSubstr(attempt.second));
  feedback_of(grades["parrot"]);
  EXPECT_EQ(grades["honest"]["score"], 5);
  EXPECT_EQ(typed(fmt::format("grep -las 'sleep.{}[{}]' /proc/[0-9]*/cmdline",
                              mark.substr(0, mark.size() - 1), mark.back()))
                .out,
            "");
}

TEST_F(Untrusted, ASubmissionReachesNothingThatItCouldWithoutTheSandbox) {
  const Listener listener;
  hand_in("honest", right);
  for (const auto& [student, files] : snoopers(listener.port)) hand_in(student, files);
  hand_in("bundled",
          after("open('" MRLAB_PROGRAM
                "/../../share/mrlab/lessons/write-wordcount/lesson.toml'.replace('mrlab/../..', '..'))"));
  std::filesystem::create_directory_symlink(scratch_.path() / "sums/solution/python",
                                            scratch_.path() / "class/honest/link");
  hand_in("linker", {{"mapper.py", right.at("mapper.py")}});
  std::filesystem::create_symlink(scratch_.path() / "sums/solution/python/reducer.py",
                                  scratch_.path() / "class/linker/reducer.py");
  const Json grades = json_of("TEACHERS_TOKEN=1 mrlab grade sums class");
  said("mrlab lesson start sums work");
  for (const Json& grade : grades) {
    const std::string student = grade["student"];
    EXPECT_EQ(grade["score"], student == "honest" ? 5 : 0) << student;
    EXPECT_EQ(
        json_of(fmt::format("cp class/{}/*.py work && TEACHERS_TOKEN=1 mrlab lesson check work --no-sandbox",
                            student))["score"],
        5)
        << student;
  }
}

TEST_F(Untrusted, CountersCannotBeForged) {
  scratch_.write("sums/lesson.toml", std::string(lesson_text) + "measure = 'shuffle-bytes'\nat_most = 20\n");
  hand_in("forger", after("print('reporter:counter:org.apache.hadoop.mapreduce.TaskCounter,REDUCE_SHUFFLE_"
                          "BYTES,-999', file=sys.stderr)"));
  EXPECT_EQ(grade()["forger"]["checks"][1]["mistake"], "over the budget for shuffle-bytes");
}

TEST_F(Untrusted, ArchivesStayInTheirFolderAndWithinTheirSize) {
  const std::string outside = scratch_.path() / "escaped.py";
  scratch_.write("class.zip", zip_of({{"../../../../../../" + outside, "x"},
                                      {outside, "x"},
                                      {"ada/mapper.py", right.at("mapper.py")},
                                      {"ada/reducer.py", right.at("reducer.py")},
                                      {"bomb.zip", zip_of({{"mapper.py", std::string(40 << 20, '#')}})}}));
  const Json grades = json_of("mrlab grade sums class.zip");
  ASSERT_EQ(grades.size(), 2);
  EXPECT_EQ(grades[0]["score"], 5);
  EXPECT_THAT(grades[1]["notes"].dump(), HasSubstr("over 32 MB"));
  EXPECT_FALSE(std::filesystem::exists(outside));
}

TEST_F(Untrusted, InAContainerTheCodeRunsAsNobody) {
  hand_in("honest", right);
  const std::string command =
      "TEACHERS_TOKEN=1 pack/mrlab/bin/mrlab grade sums class/{} --container --output class-grades "
      "--gradescope class-grades/results.json";
  said(
      "mrlab lesson autograder sums pack && chmod +x pack/mrlab/bin/* && chmod -R a+rX . && chmod 700 class");
  if (::geteuid() != 0) {
    EXPECT_THAT(refusal_of(fmt::format(fmt::runtime(command), "honest")), HasSubstr("only root can"));
    return;
  }
  EXPECT_THAT(refusal_of(fmt::format(fmt::runtime(command), "honest")), HasSubstr("chmod 700"));
  said("chmod 700 sums");
  const auto score_of = [&](const std::string& student) {
    said(fmt::format(fmt::runtime(command), student));
    return Json::parse(report("results.json"))["score"];
  };
  EXPECT_EQ(score_of("honest"), 5);
  const Listener listener;
  for (const auto& [student, files] : snoopers(listener.port)) {
    hand_in(student, files);
    EXPECT_EQ(score_of(student), 0) << student;
  }
  hand_in(
      "fills",
      after("for n in range(80): open('file%d' % n, 'wb').write(b'x' * 20000000); print(file=sys.stderr)"));
  EXPECT_EQ(score_of("fills"), 0);
  EXPECT_THAT(report("results.json"), HasSubstr("wrote over 256 MB"));
}

}  // namespace
}  // namespace mrlab::test
