// Finds the words that are made of the same letters.
#include <algorithm>
#include <set>

#include "runtime/job.h"

using namespace mrlab;

struct SortLetters : Mapper<Text, Text> {
  void setup() {
    const std::string list = side_file("stop-words.txt");
    for (const Text word : Words(list)) stop_words.emplace(word);
  }
  void map(Long /*offset*/, Text line, Output& output) const {
    for (const Text word : Words(line)) {
      if (stop_words.contains(word)) {
        count("Anagrams", "Stop words");
        continue;
      }
      std::string letters(word);
      std::ranges::sort(letters);
      output.emit(letters, word);
    }
  }
  std::set<std::string, std::less<>> stop_words;
};

struct ListWords : Reducer<Text, Text> {
  static void reduce(Text letters, Values<Text> words, Output& output) {
    std::set<std::string> sorted;
    for (const Text word : words) sorted.emplace(word);
    std::string list;
    for (const std::string& word : sorted) list += (list.empty() ? "" : " ") + word;
    output.emit(letters, list);
  }
};

void drive(Driver& driver) { driver.run(make_job<SortLetters, ListWords>()); }
