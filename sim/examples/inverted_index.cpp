// Lists the files that each word occurs in.
#include <set>

#include "examples/jobs.h"

namespace mrlab {
namespace {

struct WordAndFile : Mapper<Text, Text> {
  void map(Long /*offset*/, Text line, Output& output) const {
    const Text file = input_path().substr(input_path().rfind('/') + 1);
    for (const Text word : Words(line)) output.emit(word, file);
  }
};

struct DropRepeats : Reducer<Text, Text> {
  static void reduce(Text word, Values<Text> files, Output& output) {
    std::set<std::string, std::less<>> seen;
    for (const Text file : files) {
      if (!seen.contains(file)) output.emit(word, *seen.emplace(file).first);
    }
  }
};

struct ListFiles : Reducer<Text, Text> {
  static void reduce(Text word, Values<Text> files, Output& output) {
    std::set<std::string> sorted;
    for (const Text file : files) sorted.emplace(file);
    std::string list;
    for (const std::string& file : sorted) list += (list.empty() ? "" : ",") + file;
    output.emit(word, list);
  }
};

}  // namespace

void drive_inverted_index(Driver& driver) { driver.run(make_job<WordAndFile, ListFiles, DropRepeats>()); }

}  // namespace mrlab
