#include "support/random_text.h"

#include <bzlib.h>
#include <zlib.h>

#include <array>
#include <cmath>

namespace mrlab::test {

std::string random_words(Random& random, std::size_t bytes, int vocabulary) {
  std::string text;
  while (text.size() < bytes) {
    const auto rank = static_cast<int>(std::pow(vocabulary, random.fraction()));
    if (rank % 7 == 0) text += "a-long-shared-beginning-";
    for (int rest = rank * 37; rest > 0; rest /= 26) text += static_cast<char>('a' + rest % 26);
    text += random.below(9) == 0 ? '\n' : ' ';
  }
  return text;
}

std::string awkward_text(Random& random, std::size_t bytes) {
  using namespace std::string_view_literals;
  static constexpr std::array pieces = {"a"sv,
                                        "b"sv,
                                        "the"sv,
                                        "The"sv,
                                        "é"sv,
                                        "하둡"sv,
                                        "맵리듀스"sv,
                                        "数据"sv,
                                        "単語"sv,
                                        "🐘"sv,
                                        "%s"sv,
                                        "##"sv,
                                        "\0"sv,
                                        "\v"sv,
                                        "\xC2\xA0"sv,
                                        "\xEF\xBB\xBF"sv,
                                        "\xFF"sv,
                                        "\xE2\x82"sv,
                                        "\xED\xA0\x80"sv,
                                        "\xED\xA0"sv,
                                        "\xC0\x80"sv,
                                        "\x80"sv,
                                        "\xF0\x9F\x90"sv,
                                        "\xF4\x90\x80\x80"sv,
                                        "\xE0\x80\x80"sv,
                                        "\xF0\x80"sv,
                                        "\xC3"sv};
  static constexpr std::array gaps = {" "sv,  " "sv,  " "sv,  " "sv,    ""sv,     ""sv,     "\t"sv,    "\f"sv,
                                      "  "sv, "\n"sv, "\r"sv, "\r\n"sv, "\n\n"sv, "\n\r"sv, "\r\r\n"sv};
  std::string text = random.below(3) == 0 ? "\xEF\xBB\xBF" : "";
  const int gap_kinds = random.below(4) == 0 ? 10 : static_cast<int>(gaps.size());
  while (text.size() < bytes) text.append(random.pick(pieces)).append(gaps[random.below(gap_kinds)]);
  return text;
}

std::string gzip(std::string_view bytes) {
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string input(bytes);
  std::string packed(deflateBound(&stream, bytes.size()) + 16, '\0');
  stream.next_in = reinterpret_cast<Bytef*>(input.data());
  stream.avail_in = input.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string bzip2(std::string_view bytes) {
  std::string input(bytes);
  auto size = static_cast<unsigned>(bytes.size() + bytes.size() / 100 + 600);
  std::string packed(size, '\0');
  BZ2_bzBuffToBuffCompress(packed.data(), &size, input.data(), input.size(), 1, 0, 0);
  packed.resize(size);
  return packed;
}

}  // namespace mrlab::test
