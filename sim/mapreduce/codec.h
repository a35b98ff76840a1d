#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/content.h"
#include "mapreduce/job_settings.h"

namespace mrlab {

enum class Codec : std::uint8_t { none, gzip, deflate, bzip2 };

// Hadoop goes by a file's name alone. Fails for a codec that Hadoop has and mrlab lacks.
Codec codec_of(std::string_view path);
// Whether a map can start in the middle of such a file.
constexpr bool is_splittable(Codec codec) { return codec == Codec::none || codec == Codec::bzip2; }

// The Java classes that a job's settings may name, without their package.
std::vector<std::string> codec_classes();
// Codec::none when the job does not compress.
Codec map_output_codec(const JobSettings& settings);
Codec output_codec(const JobSettings& settings);
// What ends the name of each part file; empty when the job does not compress them.
std::string_view output_suffix(const JobSettings& settings);

// Reads a compressed file from its start.
class Decompressor {
 public:
  // `content` must outlive this. `name` is for messages.
  Decompressor(const Content& content, Codec codec, std::string name);
  ~Decompressor();

  // Fills `into`, or less of it at the end. Fails on damaged data.
  std::size_t read(std::span<char> into);
  std::int64_t compressed_bytes_used() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The whole content, piece by piece; as it is for Codec::none. `name` is for messages.
void for_each_unpacked(const Content& content, Codec codec, const std::string& name,
                       const std::function<void(std::string_view)>& take);

}  // namespace mrlab
