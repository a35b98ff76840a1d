#include "base/text.h"

#include <gtest/gtest.h>

#include "base/byte_buffer.h"
#include "base/parallel.h"
#include "base/utf8.h"
#include "support/runs.h"

namespace mrlab {
namespace {

TEST(Text, SizesAreReadAsPeopleTypeThem) {
  EXPECT_EQ(parse_byte_size("4096"), 4096);
  EXPECT_EQ(parse_byte_size("128m"), 128 << 20);
  EXPECT_EQ(parse_byte_size(" 1.5 KB "), 1536);
  EXPECT_EQ(parse_byte_size("2 MiB"), 2 << 20);
  EXPECT_EQ(parse_byte_size("97 bytes", 1 << 20), 97);
  EXPECT_EQ(parse_byte_size("0.5", 1 << 20), 512 << 10);
  for (const char* wrong : {"", "k", "-1", "ten", "1,024", "nan", "inf", "0x10", "12bb", "1.5"}) {
    EXPECT_EQ(parse_byte_size(wrong), std::nullopt) << wrong;
  }
}

TEST(Text, NumbersAreWrittenForReading) {
  EXPECT_EQ(with_commas(-1234567), "-1,234,567");
  EXPECT_EQ(counted(1, "map"), "1 map");
  EXPECT_EQ(counted(1200, "map"), "1,200 maps");
  EXPECT_EQ(byte_size(1023), "1,023 bytes");
  EXPECT_EQ(byte_size(1536), "1.5 KB");
  EXPECT_EQ(short_count(999'600), "1.0M");
}

TEST(Text, NearestNameFindsMisspellingsAndEndings) {
  const std::vector<std::string_view> names = {"mapreduce.job.reduces", "mapreduce.job.maps", "dfs.blocksize",
                                               "seed"};
  EXPECT_EQ(nearest_name("mapreduce.job.reducers", names), "mapreduce.job.reduces");
  EXPECT_EQ(nearest_name("reduces", names), "mapreduce.job.reduces");
  EXPECT_EQ(nearest_name("BlockSize", names), "dfs.blocksize");
}

TEST(Utf8, InvalidBytesAreReplacedAsJavaReplacesThem) {
  EXPECT_EQ(replace_invalid_utf8("a\xFFz"), "a\uFFFDz");
  EXPECT_EQ(replace_invalid_utf8("\xE2\x82"), "\uFFFD");
  EXPECT_EQ(replace_invalid_utf8("\xED\xA0\x80"), "\uFFFD");
  EXPECT_EQ(replace_invalid_utf8("\xC0\x80"), "\uFFFD\uFFFD");
}

TEST(Utf8, EveryCharacterReadsBack) {
  for (char32_t code = 0; code <= 0x10FFFF; ++code) {
    const Utf8Char read = first_char(utf8_of(code));
    ASSERT_EQ(read.valid, code < 0xD800 || code > 0xDFFF);
    ASSERT_EQ(read.code, code);
  }
}

TEST(Utf8, PrintableTextCannotDriveATerminal) {
  EXPECT_EQ(printable("하둡\t\x1B[2J\xFF%s"), "하둡\\t\\x1B[2J\\xFF%s");
  EXPECT_EQ(printable("数据数据", 3), "数据数…");
}

TEST(Bytes, CopiesOfEveryShortLengthAreExact) {
  const std::string source = "abcdefghijklmnopqrstuvwxyz";
  for (std::size_t size = 0; size <= 20; ++size) {
    std::string target(24, '.');
    copy_bytes(target.data(), std::string_view(source).substr(0, size));
    EXPECT_EQ(target, source.substr(0, size) + std::string(24 - size, '.'));
  }
}

TEST(Parallel, ReportsTheLowestFailure) {
  const auto work = [](int index) {
    if (index % 10 == 7) fail("failed at {}", index);
  };
  EXPECT_EQ(test::error_of([&] { parallel_for(100, 4, work); }), "failed at 7");
}

}  // namespace
}  // namespace mrlab
