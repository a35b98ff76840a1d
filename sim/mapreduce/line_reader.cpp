#include "mapreduce/line_reader.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace mrlab {
namespace {

constexpr std::int64_t batch_bytes = 64 << 10;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

}  // namespace

LineReader::LineReader(const Content& content, const HdfsFile& file, const Split& split,
                       int hadoop_buffer_size)
    : content_(content),
      file_(file),
      start_(split.offset),
      end_(split.offset + split.length),
      hadoop_buffer_size_(hadoop_buffer_size),
      buffer_offset_(split.offset) {
  const Codec codec = codec_of(file.path);
  if (codec == Codec::none) {
    last_offset_ = end_;
  } else if (codec == Codec::bzip2) {
    bzip2_.emplace(content, start_, std::string(base_name(file.path)));
  } else {
    decompressor_.emplace(content, codec, std::string(base_name(file.path)));
  }
}

std::span<const InputRecord> LineReader::next_batch() {
  lines_.clear();
  while (lines_.empty() && !finished_) {
    load_more();
    cut_lines();
  }
  return lines_;
}

void LineReader::check_length(std::int64_t length) const {
  if (length > limits::record_bytes) {
    fail("{} has a line longer than {}, which is the limit", in_quotes(base_name(file_.path)),
         byte_size(limits::record_bytes));
  }
}

// Keeps the unfinished line, and at least doubles it, so that a long line is scanned only a few times.
void LineReader::load_more() {
  const auto kept = static_cast<std::int64_t>(buffer_.size() - line_start_);
  check_length(kept - 1);
  if (line_start_ > 0) std::copy_n(buffer_.data() + line_start_, kept, buffer_.data());
  buffer_.shrink_to(kept);
  buffer_offset_ += static_cast<std::int64_t>(line_start_);
  line_start_ = 0;

  const std::int64_t next = buffer_offset_ + kept;
  const std::int64_t likely_needed = std::min(batch_bytes - 256, last_offset_ - next) + 256;
  const std::int64_t wanted =
      std::max({std::min(kept, limits::record_bytes + 2 - kept), likely_needed, std::int64_t{256}});
  if (bzip2_) {
    load_bzip2(wanted);
  } else if (decompressor_) {
    const std::size_t count = decompressor_->read({buffer_.extend(wanted), static_cast<std::size_t>(wanted)});
    buffer_.shrink_to(kept + count);
    at_end_of_file_ = std::cmp_less(count, wanted);
  } else {
    const auto count = static_cast<std::size_t>(std::min(wanted, file_.size - next));
    content_.read_at(next, {buffer_.extend(count), count});
    at_end_of_file_ = file_.size - next <= wanted;
  }
}

// Opens another bzip2 block only when the unfinished line needs it, as Hadoop does.
void LineReader::load_bzip2(std::size_t wanted) {
  for (const std::size_t full = buffer_.size() + wanted; buffer_.size() < full;) {
    const std::size_t loaded = buffer_.size();
    const std::size_t count = bzip2_->read({buffer_.extend(full - loaded), full - loaded});
    buffer_.shrink_to(loaded + count);
    at_end_of_file_ = count == 0;
    if (at_end_of_file_) return;
    if (bzip2_->block_offset() >= end_) {
      last_offset_ = std::min(last_offset_, buffer_offset_ + static_cast<std::int64_t>(loaded));
    }
    // A CR just before these bytes has been waiting for the first of them.
    if (buffer_.view().find_first_of("\r\n", loaded > 0 ? loaded - 1 : 0) != std::string_view::npos) return;
  }
}

void LineReader::cut_lines() {
  const std::string_view text = buffer_.view();
  std::size_t next_lf = text.find('\n');
  std::size_t next_cr = text.find('\r');
  while (!finished_) {
    if (next_lf < line_start_) next_lf = text.find('\n', line_start_);
    if (next_cr < line_start_) next_cr = text.find('\r', line_start_);
    if (next_lf < next_cr) {
      take_line(next_lf, next_lf + 1);
    } else if (next_cr != std::string_view::npos && (next_cr + 1 < text.size() || at_end_of_file_)) {
      const bool is_crlf = next_lf == next_cr + 1;
      take_line(next_cr, next_cr + (is_crlf ? 2 : 1));
      if (!is_crlf) ++examined_;
    } else if (at_end_of_file_) {
      if (line_start_ < text.size()) take_line(text.size(), text.size());
      finished_ = true;
    } else {
      return;
    }
  }
}

void LineReader::take_line(std::size_t text_end, std::size_t next_start) {
  const std::int64_t offset = buffer_offset_ + static_cast<std::int64_t>(line_start_);
  const auto length = static_cast<std::int64_t>(next_start - line_start_);
  std::string_view text(buffer_.data() + line_start_, text_end - line_start_);
  check_length(std::ssize(text));
  line_start_ = next_start;
  examined_ = offset + length;
  // A line that starts exactly at the split's end is still this split's, since the next one skips it.
  finished_ = examined_ > last_offset_;

  if (offset == start_ && start_ > 0) return;
  if (offset == 0 && text.starts_with(byte_order_mark)) {
    if (length == std::ssize(byte_order_mark)) return;
    text.remove_prefix(byte_order_mark.size());
  }
  lines_.push_back({text, offset, length, bytes_used()});
}

std::int64_t LineReader::bytes_used() const {
  if (bzip2_) return std::min(bzip2_->bytes_used(), end_ - start_);
  return decompressor_ ? decompressor_->compressed_bytes_used() : examined_ - start_;
}

// Hadoop's reads stop at the split's end. Past it they take a whole buffer, or the rest of a block.
std::int64_t LineReader::bytes_read() const {
  if (bzip2_) return bzip2_->bytes_read(file_.block_size);
  std::int64_t position = end_;
  while (!decompressor_ && position < std::min(examined_, file_.size)) {
    const std::int64_t left_in_block = file_.block_size - position % file_.block_size;
    position += std::min({std::int64_t{hadoop_buffer_size_}, left_in_block, file_.size - position});
  }
  return position - start_;
}

}  // namespace mrlab
