#pragma once

#include <string>
#include <string_view>

#include "kernel/random.h"

namespace mrlab::test {

// Lines of plain words, the lower-numbered ones more often.
std::string random_words(Random& random, std::size_t bytes, int vocabulary);
// Text with every kind of line end, separator, script and invalid UTF-8, and perhaps a byte order mark.
std::string awkward_text(Random& random, std::size_t bytes);
std::string gzip(std::string_view bytes);
// With blocks of 100 kB.
std::string bzip2(std::string_view bytes);

}  // namespace mrlab::test
