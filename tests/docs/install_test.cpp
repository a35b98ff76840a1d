// An installed mrlab, for a user without a name, who can see neither the checkout nor the build.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/readers_folder.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

class Installed : public testing::Test {
 protected:
  void SetUp() override {
    const Outcome outcome =
        folder_.typed(fmt::format("cmake --install {} --prefix 'my prefix' && rm -r bin", build_.string()));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  Outcome typed(const std::string& script) const {
    folder_.write("script.sh", fmt::format("PATH=\"$PWD/my prefix/bin:$PATH\"\n{}", script));
    // LSAN_OPTIONS names a file of the checkout.
    return folder_.typed(fmt::format(
        "bwrap --unshare-user --uid 54321 --unsetenv LSAN_OPTIONS --dev-bind / / --tmpfs {} --tmpfs {} "
        "--ro-bind \"$PWD/my prefix\" \"$PWD/my prefix\" bash -e script.sh 2>&1",
        build_.string(), MRLAB_SOURCE_DIR));
  }

  const Path build_ = Path(MRLAB_PROGRAM).parent_path().parent_path();
  ReadersFolder folder_;
};

TEST_F(Installed, RunsTheDemoAJavaJobAndALesson) {
  const Outcome outcome =
      typed(fmt::format("{}", fmt::join(blocks_of(MRLAB_SOURCE_DIR "/docs/install.md", "sh"), "")) +
            "mrlab run streaming\n"
            "cp mapper.py reducer.py work/ && mrlab lesson check work --json");
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, HasSubstr("Hadoop\t2\n"));
  EXPECT_THAT(outcome.out, HasSubstr("\"score\": 10"));
  for (const char* file :
       {"mrlab/java/classes.jsa", "applications/mrlab.desktop", "bash-completion/completions/mrlab"})
    EXPECT_TRUE(std::filesystem::exists(folder_.path() / "my prefix/share" / file)) << file;
}

TEST_F(Installed, BuildsAJobInACMakeProject) {
  const Path page = MRLAB_SOURCE_DIR "/docs/jobs.md";
  folder_.write("CMakeLists.txt", blocks_of(page, "cmake").at(0));
  folder_.write("anagrams.cpp", read_file(MRLAB_SOURCE_DIR "/scenarios/code/anagrams.cpp"));
  folder_.write("job.toml",
                blocks_of(page, "toml").at(0) +
                    "[[file]]\nname = 'stop-words.txt'\ntext = ''\n[[input]]\ntext = 'stone notes'");
  const Outcome outcome = typed(
      "cmake -G Ninja -B build && cmake --build build && mrlab run job.toml && rm -r build && mrlab check "
      "last");
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, HasSubstr("enost\tnotes stone\n"));

  folder_.write("my prefix/share/mrlab/cmake/job_version.cpp",
                R"(extern "C" const char mrlab_job_version[] = "0.0";)");
  EXPECT_THAT(typed("cmake -G Ninja -B build && cmake --build build && mrlab run job.toml").out,
              HasSubstr("it was built for mrlab 0.0"));
}

}  // namespace
}  // namespace mrlab::test
