// What the docs and the help texts tell a reader to type.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <re2/re2.h>

#include <set>

#include "base/text.h"
#include "support/readers_folder.h"

namespace mrlab::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;

// The window takes a picture in place of waiting for its user, and the page is in mrlab's shell already.
constexpr const char* stand_ins = R"(

mrlab() {
  if [ "$*" = shell ]; then return; fi
  if [ "${*: -1}" = --view ]; then command mrlab "${@:1:$#-1}" && set -- view last; fi
  if [ "$1" = view ]; then command mrlab "$@" --screenshot view.png; else command mrlab "$@"; fi
}
)";

std::vector<std::string> all_pages() {
  std::set<std::string> pages = {"README.md"};
  for (const auto& entry : fs::directory_iterator(MRLAB_SOURCE_DIR "/docs")) {
    if (entry.path().extension() == ".md") pages.insert("docs" / entry.path().filename());
  }
  return {pages.begin(), pages.end()};
}

std::vector<std::string> pages_with_commands() {
  std::vector<std::string> pages = all_pages();
  // The tests of installing and of real Hadoop run those two.
  std::erase_if(pages, [](const std::string& page) {
    return page == "docs/install.md" || page == "docs/real-hadoop.md" ||
           blocks_of(Path(MRLAB_SOURCE_DIR) / page, "sh").empty();
  });
  return pages;
}

std::vector<std::string> matches_in(const std::string& text, const RE2& pattern) {
  std::vector<std::string> found;
  re2::StringPiece rest = text;
  for (std::string match; RE2::FindAndConsume(&rest, pattern, &match);) found.push_back(match);
  return found;
}

class Page : public testing::TestWithParam<std::string> {};

TEST_P(Page, ItsCommandsRunAndPrintWhatItShows) {
  const Path page = Path(MRLAB_SOURCE_DIR) / GetParam();
  const ReadersFolder folder;
  folder.write("page.sh", fmt::format("{}{}", stand_ins, fmt::join(blocks_of(page, "sh"), "")));
  const Outcome outcome = folder.typed("xvfb-run -a mrlab shell -c 'bash -e page.sh' 2>&1");
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  for (const std::string& lines : blocks_of(page, "output")) EXPECT_THAT(outcome.out, HasSubstr(lines));
}

INSTANTIATE_TEST_SUITE_P(Docs, Page, testing::ValuesIn(pages_with_commands()));

std::set<std::string> anchors_of(const Path& page) {
  std::set<std::string> anchors;
  for (std::string heading : matches_in(read_file(page), R"((?m)^#+ (.*)$)")) {
    RE2::GlobalReplace(&heading, R"([^\w -])", "");
    for (char& letter : heading) letter = letter == ' ' ? '-' : static_cast<char>(std::tolower(letter));
    anchors.insert(heading);
  }
  return anchors;
}

TEST(Docs, EachLinkLeadsSomewhere) {
  for (const std::string& name : all_pages()) {
    const Path page = Path(MRLAB_SOURCE_DIR) / name;
    for (const std::string& link : matches_in(read_file(page), R"(\]\(([^):]+)\))")) {
      const std::size_t mark = link.find('#');
      const Path target = mark == 0 ? page : page.parent_path() / link.substr(0, mark);
      ASSERT_TRUE(fs::exists(target)) << name << ": " << link;
      if (mark == std::string::npos) continue;
      EXPECT_THAT(anchors_of(target), Contains(link.substr(mark + 1))) << name;
    }
  }
}

TEST(Help, EachCommandHasAnExample) {
  const ReadersFolder folder;
  std::vector<std::string> commands = {"mrlab"};
  for (std::size_t next = 0; next < commands.size(); ++next) {
    const std::string command = commands[next];
    const Outcome help = folder.typed(command + " --help");
    EXPECT_EQ(help.status, 0) << command;
    EXPECT_THAT(help.out, HasSubstr("\nExample: " + command));
    const std::size_t list = std::min(help.out.find("Subcommands:"), help.out.find("SUBCOMMAND [ARG"));
    if (list == std::string::npos) continue;
    for (const std::string& name : matches_in(help.out.substr(list), R"(\n  ([a-z]+) )"))
      commands.push_back(fmt::format("{} {}", command, name));
  }
  EXPECT_THAT(commands,
              testing::IsSupersetOf({"mrlab view", "mrlab lesson submit", "mrlab mapred streaming"}));
}

TEST(Help, BashCompletesCommandsOptionsAndNames) {
  const ReadersFolder folder;
  ASSERT_EQ(folder.typed("mrlab run wordcount --name baseline").status, 0);
  const auto offered = [&](const std::string& words) {
    return folder
        .typed(fmt::format("set +e; . {}/packaging/completion.bash; COMP_WORDS=({}); "
                           "COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _mrlab; echo ${{COMPREPLY[*]}}",
                           MRLAB_SOURCE_DIR, words))
        .out;
  };
  EXPECT_EQ(offered("mrlab ru"), "run runs\n");
  EXPECT_EQ(offered("mrlab runs e"), "export\n");
  EXPECT_EQ(offered("mrlab run word"), "wordcount-1tb wordcount\n");
  EXPECT_EQ(offered("mrlab run wordcount --no"), "--no-combiner --nodes\n");
  EXPECT_EQ(offered("mrlab run wordcount --cluster had"), "hadoop1 hadoop3\n");
  EXPECT_EQ(offered("mrlab run wordcount --input ''"), "\n");
  EXPECT_EQ(offered("mrlab view --scr"), "--screenshot\n");
  EXPECT_EQ(offered("mrlab compare 1 b"), "baseline\n");
  EXPECT_EQ(offered("mrlab lesson start wri"), "write-wordcount\n");
  EXPECT_EQ(offered("mrlab hdfs f"), "fsck\n");
  EXPECT_EQ(offered("mrlab hdfs dfs -mk"), "-mkdir\n");
}

}  // namespace
}  // namespace mrlab::test
