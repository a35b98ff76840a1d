#include "support/readers_folder.h"

#include <fmt/core.h>

#include "base/environment.h"

namespace mrlab::test {

namespace fs = std::filesystem;

ReadersFolder::ReadersFolder() {
  const Path source = MRLAB_SOURCE_DIR;
  write("books/harbour.txt", read_file(source / "assets/harbour.txt"));
  write("books/sea.txt", "the whale and the tide\n");
  fs::copy(source / "assets/valley.txt", path() / "sample.txt");
  fs::copy(source / "assets/java-starter/src/main/java/WordCount.java", path());
  std::string sales;
  for (int day = 0; day < 200; ++day) sales += fmt::format("shop{} item{}\n", day % 7, day * day % 31);
  write("sales.csv", sales);
  write("class.csv", "Name,Grade\nstudent-one,\n");
  for (const char* folder : {".", "code", "submissions/student-one"}) {
    make_folders(path() / folder);
    for (const char* script : {"mapper.py", "reducer.py"})
      fs::copy(source / "scenarios/code" / script, path() / folder);
  }
  make_folders(path() / "bin");
  for (const char* program : {"mrlab", "hdfs", "hadoop", "yarn", "mapred"})
    fs::create_symlink(MRLAB_PROGRAM, path() / "bin" / program);
  environment = {{"MRLAB_HOME", path() / "home"},
                 {"PATH", fmt::format("{}/bin:{}", path().string(), variable_or("PATH", ""))},
                 {"SHELL", "/bin/bash"},
                 {"DISPLAY", ""}};
}

std::vector<std::string> ReadersFolder::command(const std::string& script) const {
  return {"env", "-C", path(), "bash", "-e", "-o", "pipefail", "-c", script};
}

std::vector<std::string> blocks_of(const Path& page, const std::string& language) {
  const std::string text = read_file(page);
  const std::string opening = fmt::format("\n```{}\n", language);
  std::vector<std::string> blocks;
  for (std::size_t start = 0; (start = text.find(opening, start)) != std::string::npos;) {
    start += opening.size();
    blocks.push_back(text.substr(start, text.find("```\n", start) - start));
  }
  return blocks;
}

}  // namespace mrlab::test
