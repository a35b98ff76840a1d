#include "mapreduce/part_writer.h"

namespace mrlab {

void PartWriter::write(Bytes key, Bytes value) {
  ++records_;
  const bool has_key = types_.key != &null_type;
  const bool has_value = types_.value != &null_type;
  if (!has_key && !has_value) return;
  types_.key->append_text(key, buffer_);
  if (has_key && has_value) buffer_.append(separator_);
  types_.value->append_text(value, buffer_);
  *buffer_.extend(1) = '\n';
  if (buffer_.size() >= Spool::piece_size) store_piece();
}

ContentPtr PartWriter::finish() {
  if (!buffer_.empty()) store_piece();
  return content_of_pieces(spool_, std::move(pieces_));
}

void PartWriter::store_piece() {
  pieces_.emplace_back(*spool_, buffer_.view());
  buffer_.clear();
}

}  // namespace mrlab
