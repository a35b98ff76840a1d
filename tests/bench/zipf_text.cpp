// Writes seeded text whose words follow Zipf's law: zipf_text FILE MEGABYTES
#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/file.h"
#include "base/program.h"
#include "kernel/random.h"

namespace mrlab {
namespace {

constexpr int vocabulary = 1'000'000;
constexpr int words_per_line = 12;

// As in a real language, commoner words are shorter.
std::vector<std::string> make_words(Random& random) {
  std::vector<std::string> words(vocabulary);
  for (int rank = 0; rank < vocabulary; ++rank) {
    words[rank].resize(2 + static_cast<int>(std::log10(rank + 1)) + random.below(4));
    for (char& letter : words[rank]) letter = static_cast<char>('a' + random.below(26));
  }
  return words;
}

void write_text(const Path& path, std::int64_t bytes) {
  Random random(1, "zipf");
  const std::vector<std::string> words = make_words(random);
  const File file = File::create(path);
  for (std::int64_t written = 0; written < bytes;) {
    std::string text;
    for (int word = 1; word <= 1000 * words_per_line; ++word) {
      // A rank whose logarithm is uniform has a probability close to 1 / rank.
      text += words[static_cast<int>(std::pow(vocabulary, random.fraction())) - 1];
      text += word % words_per_line == 0 ? '\n' : ' ';
    }
    file.write_at(written, text);
    written += std::ssize(text);
  }
}

}  // namespace
}  // namespace mrlab

int main(int argc, char** argv) {
  return mrlab::run_program([&] {
    if (argc != 3) mrlab::fail("usage: zipf_text FILE MEGABYTES");
    mrlab::write_text(argv[1], std::stoll(argv[2]) * 1'000'000);
  });
}
