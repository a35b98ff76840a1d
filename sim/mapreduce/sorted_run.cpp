#include "mapreduce/sorted_run.h"

#include <utility>

#include "mapreduce/compressor.h"

// A piece holds whole records: four vints (key size, value size, repeat, tag), the key and the value.
namespace mrlab {
namespace {

constexpr std::string_view ifile_end_marker = "\xFF\xFF";

class RunReader : public RecordStream {
 public:
  explicit RunReader(const SortedRun& run) : pieces_(run.pieces) {}

  bool next(Record& record) override {
    if (position_ == end_) {
      if (pieces_.empty()) return false;
      const std::string_view piece = pieces_.front().load(buffer_);
      pieces_ = pieces_.subspan(1);
      position_ = piece.data();
      end_ = position_ + piece.size();
    }
    const char* at = position_;
    const auto key_size = static_cast<std::size_t>(read_vint(at));
    const auto value_size = static_cast<std::size_t>(read_vint(at));
    record.repeat = static_cast<std::uint32_t>(read_vint(at));
    record.tag = static_cast<Tag>(read_vint(at));
    record.key = {at, key_size};
    record.value = {at + key_size, value_size};
    position_ = at + key_size + value_size;
    return true;
  }

 private:
  std::span<const Spool::Piece> pieces_;
  ByteBuffer buffer_;
  const char* position_ = nullptr;
  const char* end_ = nullptr;
};

}  // namespace

std::unique_ptr<RecordStream> read_run(const SortedRun& run) { return std::make_unique<RunReader>(run); }

std::int64_t compressed_size(RecordStream& records, Codec codec) {
  std::int64_t size = ifile_checksum_size;
  const auto compressor =
      Compressor::create(codec, [&](std::string_view piece) { size += std::ssize(piece); });
  ByteBuffer buffer;
  for (Record record; records.next(record);) {
    const std::int64_t key_size = std::ssize(record.key);
    const std::int64_t value_size = std::ssize(record.value);
    for (std::uint32_t copy = 0; copy < record.repeat; ++copy) {
      char* at =
          write_vint(write_vint(buffer.extend(framed_size(key_size, value_size)), key_size), value_size);
      copy_bytes(copy_bytes(at, record.key), record.value);
      if (buffer.size() < Spool::piece_size) continue;
      compressor->write(buffer.view());
      buffer.clear();
    }
  }
  buffer.append(ifile_end_marker);
  compressor->write(buffer.view());
  compressor->finish();
  return size;
}

void RunWriter::append(const Record& record) {
  const std::int64_t key_size = std::ssize(record.key);
  const std::int64_t value_size = std::ssize(record.value);
  char* at = buffer_.reserve(key_size + value_size + std::int64_t{4} * max_vint_size);
  at = write_vint(write_vint(at, key_size), value_size);
  at = write_vint(write_vint(at, record.repeat), record.tag);
  buffer_.grow_to(copy_bytes(copy_bytes(at, record.key), record.value));
  run_.records += record.repeat;
  run_.raw_bytes += record.repeat * framed_size(key_size, value_size);
  if (buffer_.size() >= Spool::piece_size) store_piece();
}

void RunWriter::append_all(RecordStream& records) {
  for (Record record; records.next(record);) append(record);
}

SortedRun RunWriter::finish() {
  if (!buffer_.empty()) store_piece();
  run_.bytes = codec_ == Codec::none ? run_.raw_bytes : compressed_size(*read_run(run_), codec_);
  return std::exchange(run_, {});
}

void RunWriter::store_piece() {
  run_.pieces.emplace_back(spool_, buffer_.view());
  buffer_.clear();
}

}  // namespace mrlab
